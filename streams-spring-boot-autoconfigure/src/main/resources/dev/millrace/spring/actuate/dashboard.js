
const POLL_MS = 1000;
const SAMPLES_KEPT = 120;
const RATE_SAMPLES = 4;
const TASKS_SHOWN = 50;

const byId = id => document.getElementById(id);
const fill = (id, ...children) => byId(id).replaceChildren(...children.flat(Infinity).filter(child => child !== null));
const sum = numbers => numbers.reduce((a, b) => a + b, 0);
const count = number => number === null ? "–" : Math.round(number).toLocaleString("en");
const clock = instant => instant === null ? "–" : new Date(instant).toLocaleString("sv");
const few = ids => ids.length > 8 ? `${ids.slice(0, 8).join(" ")} and ${ids.length - 8} more` : ids.join(" ");

/** The sum of what is known, or null if nothing is. */
const known = numbers => numbers.some(number => number !== null) ? sum(numbers) : null;
const lagOf = tasks => known(tasks.flatMap(task => task.partitions.map(input => input.lag)));
const rateOf = tasks => known(tasks.map(task => task.rate));
const latencyOf = tasks => tasks.some(task => task.latencyMillis !== null) ? Math.max(...tasks.map(task => task.latencyMillis)) : null;
const slowestOf = steps => Object.entries(steps).sort((a, b) => b[1] - a[1])[0] ?? [];
const lasting = ms => ms === null ? "–" : ms < 1e4 ? `${count(ms)} ms` : ms < 6e5 ? `${count(ms / 1e3)} s` : ms < 3.6e7 ? `${count(ms / 6e4)} min` : `${count(ms / 3.6e6)} h`;
const droppedBy = task => sum(Object.values(task.dropped));

let graphs = null;
let panels = new Map();
let drawn = null;
const samples = new Map();

/** Gives each task its rates over the last few samples, and adds the present one. */
function remember(name, tasks) {
  const past = samples.get(name) ?? [];
  const at = performance.now();
  const base = past.at(-RATE_SAMPLES) ?? past[0];
  const perSecond = (now, then) => then === undefined || now < then ? null : (now - then) * 1000 / (at - base.at);
  for (const task of tasks) {
    const then = base?.tasks.get(task.id);
    task.rate = perSecond(task.processed, then?.processed);
    task.restoreRate = task.restore && perSecond(task.restore.restored, then?.restore?.restored);
  }
  past.push({ at, tasks: new Map(tasks.map(task => [task.id, task])), rate: rateOf(tasks), lag: lagOf(tasks), latency: latencyOf(tasks) });
  past.at(-RATE_SAMPLES - 1)?.tasks.clear();
  samples.set(name, past.slice(-SAMPLES_KEPT));
}

function sparkline(values) {
  const top = Math.max(1, ...values);
  const points = values.flatMap((value, i) => value === null ? [] : `${i},${25 - 24 * value / top}`).join(" ");
  return svg("svg", { viewBox: `0 0 ${Math.max(10, values.length - 1)} 26`, preserveAspectRatio: "none" },
    svg("polyline", { points }));
}

function showFigures({ health, report, steps }, past) {
  const figure = (label, value, below, style = "") =>
    html("div", { class: "figure" }, html("small", {}, label), html("b", { class: style, title: value }, value), below);
  const running = report.tasks.filter(task => task.state === "RUNNING");
  const reasons = new Set(report.tasks.flatMap(task => Object.keys(task.dropped)));
  const [slowest, share] = slowestOf(steps);
  fill("figures",
    figure("Health", health.replaceAll("_", " "), html("small", {}, report.state), health),
    figure("Records a second", count(past.at(-1).rate), sparkline(past.map(sample => sample.rate))),
    figure("Lag", count(past.at(-1).lag), sparkline(past.map(sample => sample.lag))),
    figure("Latency", lasting(past.at(-1).latency), sparkline(past.map(sample => sample.latency))),
    figure("Slowest step", slowest === undefined ? "–" : plainName(slowest), html("small", {},
      slowest === undefined ? "none found at work yet" : `${share < 0.01 ? "under 1" : count(share * 100)}% of a thread`)),
    figure("Tasks running", `${running.length} of ${report.tasks.length}`,
      html("small", {}, `on ${report.threads.length} thread${report.threads.length === 1 ? "" : "s"}`)),
    figure("Dropped", count(sum(report.tasks.map(droppedBy))), html("small", {}, [...reasons].join(", "))));
}

function showProblems({ health, reason, report }) {
  const scrolled = [...byId("problems").children].map(child => child.scrollTop);
  fill("problems",
    reason ? html("p", { class: `alert ${health}` }, reason) : null,
    report.paused ? html("p", { class: "alert OUT_OF_SERVICE" }, "This instance is paused.") : null,
    report.threads.filter(thread => thread.stack)
      .map(thread => html("pre", { class: "alert" }, [thread.name, ...thread.stack].join("\n  at "))));
  [...byId("problems").children].forEach((child, i) => child.scrollTop = scrolled[i] ?? 0);
}

/** Draws the topology once, so that it keeps its scroll position, and then only renews the captions. */
function showGraph(name, tasks) {
  const steps = graphs.get(name).steps;
  const parts = [...new Set(steps.map(step => step.part))];
  if (drawn !== name) {
    drawn = name;
    fill("graph", parts.map(part =>
      html("div", { class: "part" }, html("div", {}), drawPart(steps.filter(step => step.part === part)))));
  }
  const tasksOf = parts.map(part => tasks.filter(task => task.id.startsWith(`${part}_`)));
  const worstLag = Math.max(...tasksOf.map(lagOf));
  tasksOf.forEach((own, i) => {
    const box = byId("graph").children[i];
    // Less than a second of input is no backlog.
    const behind = lagOf(own) === worstLag && worstLag > rateOf(own) + own.length;
    box.classList.toggle("behind", behind);
    box.classList.toggle("failed", own.some(task => task.failure));
    box.firstChild.replaceChildren(html("b", {}, `Sub-topology ${parts[i]}`), html("small", {}, own.length
      ? ` · ${count(rateOf(own))} records/s · lag ${count(lagOf(own))}${behind ? " · furthest behind" : ""}`
      : " · no task here"));
  });
}

function noteOn(task) {
  const { failure, restore } = task;
  if (failure) {
    const place = failure.topic === null ? "" : `, ${failure.topic}-${failure.partition} at offset ${failure.offset}`;
    return html("span", { class: "FAILED" }, `${failure.exception} (${failure.source})${place}`);
  }
  if (restore) {
    const left = task.restoreRate ? `, about ${count((restore.total - restore.restored) / task.restoreRate)} s left` : "";
    return [html("progress", { value: restore.restored, max: restore.total }),
      `${count(restore.restored)} of ${count(restore.total)}${left}`];
  }
  return Object.entries(task.dropped).map(([reason, dropped]) => `${count(dropped)} ${reason}`).join(", ");
}

/** A thread's tasks. Of a great many, those that need attention. */
function rowsOf(thread, tasks) {
  const urgency = task => task.failure ? Number.MAX_VALUE : task.restore ? Number.MAX_SAFE_INTEGER : lagOf([task]);
  const shown = new Set([...tasks].sort((a, b) => urgency(b) - urgency(a)).slice(0, TASKS_SHOWN));
  const number = value => html("td", { class: "number" }, count(value));
  return [
    html("tr", { class: "thread" }, html("td", { colspan: 8 },
      html("b", {}, thread.name), " ", html("span", { class: thread.state }, thread.state),
      html("progress", { value: thread.busy }), html("small", {}, `${count(thread.busy * 100)}% busy`,
        shown.size < tasks.length ? ` · the ${shown.size} of ${tasks.length} tasks that are furthest behind` : ""))),
    tasks.filter(task => shown.has(task)).map(task => html("tr", { class: "task" },
      html("td", {}, task.id), html("td", { class: task.state }, task.state),
      html("td", {}, task.partitions.map(input => html("div", {}, `${input.topic}-${input.partition}`))),
      number(task.rate), number(lagOf([task])), number(task.processed),
      html("td", {}, clock(task.streamTime)), html("td", {}, noteOn(task)))),
  ];
}

function rowOfCopy(copy) {
  return html("tr", { class: "task" }, html("td", {}, copy.id), html("td", { class: copy.role }, copy.role.replace("_", "-")),
    html("td", { colspan: 2 }, "its changelogs"), html("td", { class: "number" }, count(copy.changelogLag)), html("td", { colspan: 3 }));
}

function showThreads({ threads, tasks, copies }) {
  const heading = (text, i) => html("th", i >= 3 && i <= 5 ? { class: "number" } : {}, text);
  fill("threads", html("table", {},
    html("tr", {}, ["Task", "State", "Input", "Records/s", "Lag", "Processed", "Stream time", "Notes"].map(heading)),
    threads.map(thread => [
      rowsOf(thread, tasks.filter(task => task.thread === thread.name)),
      copies.filter(copy => copy.thread === thread.name)
        .sort((a, b) => b.changelogLag - a.changelogLag).slice(0, TASKS_SHOWN).map(rowOfCopy),
    ])));
}

function showInstances({ instances }) {
  byId("group").hidden = instances === null;
  const tasks = ids => html("td", {}, html("b", {}, count(ids.length)), " ", html("small", {}, few(ids)));
  fill("instances", html("table", {},
    html("tr", {}, ["Host", "Active tasks", "Standby tasks"].map(text => html("th", {}, text))),
    (instances ?? []).map(({ host, active, standby }) => html("tr", {}, html("td", {}, host), tasks(active), tasks(standby)))));
}

function showRebalances({ rebalances }) {
  fill("rebalances", [...rebalances].reverse().map(round => html("li", {},
    html("b", {}, clock(round.at)), ` ${round.cause}`,
    html("small", {}, `${round.thread}, ${count(round.millis)} ms`),
    round.gained.length ? html("small", {}, `gained ${few(round.gained)}`) : null,
    round.lost.length ? html("small", {}, `lost ${few(round.lost)}`) : null)));
}

function show() {
  const names = [...panels.keys()];
  const name = names.find(candidate => `#${encodeURIComponent(candidate)}` === location.hash)
    ?? drawn ?? names.find(candidate => panels.get(candidate).health === "DOWN") ?? names[0];
  byId("main").hidden = name === undefined;
  if (name === undefined) return fill("about", "This service has no topology.");
  const panel = panels.get(name);
  document.title = `${panel.health} · ${name} · Millrace`;
  fill("tabs", names.map(tab =>
    html("a", { href: `#${encodeURIComponent(tab)}`, ...(tab === name ? { "aria-current": "page" } : {}) },
      html("span", { class: panels.get(tab).health, title: panels.get(tab).health }, "● "), tab)));
  fill("about", `${panel.report.applicationId} · ${panel.report.guarantee} · ${clock(Date.now())}`);
  showProblems(panel);
  showFigures(panel, samples.get(name));
  showGraph(name, panel.report.tasks);
  heat(byId("graph"), new Map(Object.entries(panel.steps)), slowestOf(panel.steps)[0]);
  showThreads(panel.report);
  showRebalances(panel.report);
  showInstances(panel.report);
}

async function read(part) {
  const url = `${location.origin}${location.pathname.replace(/\/$/, "")}/${part}`;
  const response = await fetch(url, { headers: { Accept: "application/json" }, signal: AbortSignal.timeout(5000) });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return new Map(Object.entries(await response.json()));
}

async function poll() {
  let problem = null;
  try {
    graphs ??= await read("graphs");
    panels = await read("status");
    panels.forEach(({ report }, name) => {
      report.copies = report.tasks.filter(task => task.role !== "ACTIVE");
      report.tasks = report.tasks.filter(task => task.role === "ACTIVE");
      remember(name, report.tasks);
    });
    show();
  } catch (error) {
    problem = `The service does not answer (${error.message}). What is shown is out of date.`;
    document.title = "No answer · Millrace";
    // It may come back with another topology.
    drawn = graphs = null;
  }
  fill("offline", problem);
  byId("offline").hidden = problem === null;
  byId("main").classList.toggle("stale", problem !== null);
  setTimeout(poll, POLL_MS);
}

addEventListener("hashchange", () => graphs && show());
poll();
