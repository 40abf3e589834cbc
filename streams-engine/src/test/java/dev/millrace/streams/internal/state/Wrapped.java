package dev.millrace.streams.internal.state;

import dev.millrace.streams.state.StoreSupplier;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.function.UnaryOperator;

/** Makes a built-in supplier look like one that a user wrote, whose store hands each call on to the built-in one. */
final class Wrapped {
    private Wrapped() {}

    static <S extends StoreSupplier<?>> S supplier(Class<S> type, S inner, Class<?>... storeTypes) {
        return type.cast(proxy(inner, store -> proxy(store, null, storeTypes), type));
    }

    private static Object proxy(Object inner, UnaryOperator<Object> afterGet, Class<?>... types) {
        return Proxy.newProxyInstance(Wrapped.class.getClassLoader(), types, (proxy, method, arguments) -> {
            Object result = call(inner, method, arguments);
            return afterGet != null && method.getName().equals("get") ? afterGet.apply(result) : result;
        });
    }

    private static Object call(Object inner, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(inner, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
