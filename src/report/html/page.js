"use strict";
const PAGE = 200;
const embedded = (kind) => [...document.querySelectorAll(`script.${kind}`)].map((node) => JSON.parse(node.textContent));
const byId = (id) => document.getElementById(id);
const fixes = embedded("fix");
const [summary] = embedded("summary");

// Children that are strings become text nodes, never markup.
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children.filter((child) => child));
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const titled = (commit) => [html("code", {}, commit.id.slice(0, 10)), commit.subject];

function onActivate(node, action) {
  node.tabIndex = 0;
  node.addEventListener("click", action);
  node.addEventListener("keydown", (event) => event.key === "Enter" && action());
}

function sureness(candidate) {
  const percent = candidate.probability === null ? "" : ` ${Math.min(99, Math.floor(candidate.probability * 100))}%`;
  return html("span", { class: candidate.confidence }, candidate.confidence + percent);
}

// A bar or a column shows exactly the fixes that it counts.
let facet = null;

function narrowsTo(node, name, turns) {
  onActivate(node, () => {
    facet = { name, turns: new Set(turns) };
    applyFilter();
    byId("controls").scrollIntoView({ block: "nearest" });
  });
  return node;
}

function drawChart(chart) {
  const most = Math.max(1, ...chart.bars.map((bar) => bar.count));
  const rows = chart.bars.map((bar) => narrowsTo(html("div", { class: "bar" },
    html("span", { title: bar.label }, bar.id && html("code", {}, bar.id), bar.label),
    html("span", { class: "number" }, String(bar.count)),
    html("i", { style: `width: ${(100 * bar.count) / most}%` })), bar.id ?? bar.label, bar.fixes));
  return html("section", {}, html("h2", {}, chart.title), ...rows, ...chart.notes.map((note) => html("p", { class: "faint" }, note)));
}

function drawTrend(periods) {
  const KINDS = ["introduced", "fixed"];
  const dated = periods.filter((period) => period.label !== "earlier");
  const most = Math.max(1, ...dated.flatMap((period) => KINDS.map((kind) => period[kind].length)));
  const labelEvery = Math.ceil(dated.length / 12);
  const drawPeriod = (period) => {
    const place = dated.indexOf(period);
    const columns = KINDS.map((kind) => {
      const count = period[kind].length;
      const name = `${kind} ${place < 0 ? "" : "in "}${period.label}`;
      // All the time before can dwarf any one period, so its column is cut and its number says so.
      const figure = count > most ? `${count} ↑` : count > 0 && String(count);
      const bar = html("i", { style: `height: ${(85 * Math.min(count, most)) / most}%` });
      return narrowsTo(html("div", { class: `column ${kind}`, title: `${count} ${name}` }, figure, bar), name, period[kind]);
    });
    return html("div", { class: place < 0 ? "period earlier" : "period" }, ...columns,
      (place < 0 || place % labelEvery === 0) && html("small", {}, period.label));
  };
  return [
    html("div", { class: "periods" }, ...periods.map(drawPeriod)),
    html("p", { class: "faint" }, ...KINDS.flatMap((kind) => [html("i", { class: kind }), `${kind}  `]),
      "· Only bugs that have been fixed are known, so the last periods seem to introduce fewer."),
  ];
}

function drawTrail(fix) {
  const GAP = 210;
  const stops = [
    { ...fix.candidates[0], look: "culprit", role: "culprit" },
    ...fix.trail.map((step) => ({ ...step, look: step.skipped ? "skipped" : "", role: step.skipped ? `skipped: ${step.skipped}` : "edited the line" })),
    ...(fix.moreSteps ? [{ id: "", subject: `${fix.moreSteps} more`, look: "skipped", role: "not drawn" }] : []),
    { ...fix, look: "mended", role: "fix" },
  ];
  const x = (index) => GAP / 2 + index * GAP;
  const marks = stops.map((stop, index) => svg("g", { transform: `translate(${x(index)})` },
    svg("title", {}, stop.subject),
    svg("text", { y: 16, class: "faint" }, stop.role),
    svg("circle", { cy: 32, r: 8, class: stop.look }),
    svg("text", { y: 58, class: "hash" }, stop.id.slice(0, 10)),
    svg("text", { y: 74 }, stop.subject.length > 30 ? `${stop.subject.slice(0, 29)}…` : stop.subject),
    svg("text", { y: 90, class: "faint" }, stop.date)));
  const line = svg("line", { x1: x(0), x2: x(stops.length - 1), y1: 32, y2: 32 });
  return html("div", { class: "picture" },
    svg("svg", { width: GAP * stops.length, height: 100, role: "img", "aria-label": "The trail from the culprit to the fix" }, line, ...marks));
}

function drawDetail(fix) {
  const candidates = fix.candidates.flatMap((candidate) => [
    html("p", {}, ...titled(candidate), " ", sureness(candidate), html("span", { class: "faint" }, ` found by ${candidate.source}`)),
    html("ul", {}, ...[...candidate.evidence, ...(candidate.affected ? [`affects ${candidate.affected}`] : [])].map((text) => html("li", {}, text))),
  ]);
  const facts = [`selected by ${fix.selectedBy}${fix.grounds ? ` (${fix.grounds})` : ""}`, fix.leftOut && `not in the charts: ${fix.leftOut}`,
    fix.release && `first shipped in ${fix.release}`, fix.unreleased && "in no release", fix.files.join(", "), fix.reason, ...fix.warnings];
  return html("tr", { class: "detail" }, html("td", { colspan: 4 },
    fix.trail && drawTrail(fix), ...candidates, html("p", { class: "faint" }, facts.filter((fact) => fact).join(" · "))));
}

function drawRow(fix) {
  const [best] = fix.candidates;
  const row = html("tr", { class: "fix", "aria-expanded": false },
    html("td", { title: fix.subject }, fix.repo && html("span", { class: "faint" }, `${fix.repo} `), ...titled(fix)),
    best ? html("td", { title: best.subject }, ...titled(best)) : html("td", { class: "faint" }, fix.reason),
    html("td", {}, best && sureness(best)),
    html("td", { class: "number" }, String(fix.days ?? "")));
  onActivate(row, () => {
    const open = row.getAttribute("aria-expanded") === "true";
    if (open) row.nextSibling.remove();
    else row.after(drawDetail(fix));
    row.setAttribute("aria-expanded", !open);
  });
  return row;
}

let waiting = [];

function showMore() {
  byId("fixes").append(...waiting.splice(0, PAGE).map(drawRow));
  byId("more").hidden = waiting.length === 0;
}

function applyFilter() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  const level = byId("confidence").value;
  byId("facet").hidden = !facet;
  byId("facet").textContent = facet ? `${facet.name} ✕` : "";
  waiting = fixes.filter((fix, turn) => (!facet || facet.turns.has(turn))
    && (!level || level === (fix.candidates[0]?.confidence ?? "none")) && words.every((word) => fix.text.includes(word)));
  byId("count").textContent = `${waiting.length} of ${fixes.length}; click one for its trail`;
  byId("fixes").replaceChildren();
  showMore();
}

for (const fix of fixes) {
  const [best] = fix.candidates;
  fix.text = [`${fix.repo ?? ""}:`, fix.id, fix.subject, best?.id, best?.subject, fix.release, ...fix.files].join(" ").toLowerCase();
}
const days = fixes.map((fix) => fix.date).filter((day) => day).sort();
const provenance = { Repository: summary.repository, Range: summary.range, Fixes: days.length > 0 && `${days[0]} to ${days.at(-1)}`,
  Method: summary.method, Version: `git szz ${summary.version}` };
byId("provenance").append(...Object.entries(provenance).filter(([, value]) => value).flatMap(([name, value]) => [html("dt", {}, name), html("dd", {}, value)]));
if (summary.repository) document.title = `${summary.repository}: where the bugs came from`;
byId("sentence").replaceChildren(...[summary.sentence, ...summary.omissions].map((line) => html("span", {}, line)));
byId("trend").hidden = summary.trend.length === 0;
byId("trend").append(...drawTrend(summary.trend));
byId("facet").addEventListener("click", () => { facet = null; applyFilter(); });
byId("charts").append(...summary.charts.map(drawChart));
byId("search").addEventListener("input", applyFilter);
byId("confidence").addEventListener("change", applyFilter);
byId("more").addEventListener("click", showMore);
applyFilter();
