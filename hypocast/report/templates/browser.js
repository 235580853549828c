
// The task browser. Outside text only ever enters the page as text nodes.
const source = document.getElementById("task-data");
if (source) browse(JSON.parse(source.textContent));

function browse({ judges, groups, tasks }) {
  const PAGE = 10;
  const OUTCOMES = { strict: "Strict match", match: "Match", undecided: "Undecided", miss: "No match" };
  const FATES = {
    selected: "Selected", rejected: "Rejected by the panel", removed: "Removed by the gate",
    gap: "No forecast: left out of selection",
  };
  const VOTES = { y: "yes", n: "no", g: "no answer", "-": "not asked" };
  const FACTS = {
    background: "Background", question: "Question", reference: "Result", elements: "Key elements",
    public: "First public", hint: "Hint",
  };
  const matches = (each) => each.outcome === "match" || each.outcome === "strict";
  const selected = (each) => each.fate === "selected";
  const FILTERS = {
    any: () => true,
    match: (all) => all.some(matches),
    none: (all) => all.length > 0 && all.every((each) => each.outcome === "miss"),
    selected: (all) => all.some(selected),
    wrong: (all) => all.some((each) => selected(each) && each.outcome === "miss"),
    lost: (all) => all.some((each) => matches(each) && ["removed", "rejected"].includes(each.fate)),
  };
  const [search, groupChoice, filterChoice, count, list, more, example] = [
    "search", "group", "filter", "count", "list", "more", "example",
  ].map((name) => document.getElementById(`task-${name}`));

  const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const words = () => folded(search.value).split(/\s+/).filter(Boolean);
  const setsOf = (task) => task.sets.filter((set) => ["", `${set.number}`].includes(groupChoice.value));
  const hypothesesOf = (sets) => sets.flatMap((set) => set.hypotheses);
  const nameOf = (group) => `${group.generator}, ${group.method}`;

  function make(tag, className, ...children) {
    const element = document.createElement(tag);
    if (className) element.className = className;
    element.append(...children.filter(Boolean));
    return element;
  }

  function tally(all) {
    const undecided = all.filter((each) => each.outcome === "undecided").length;
    const parts = [`${all.length} written`];
    if (undecided < all.length) parts.push(`${all.filter(matches).length} matched`);
    if (undecided) parts.push(`${undecided} undecided`);
    if (all.some((each) => each.fate)) parts.push(`${all.filter(selected).length} selected`);
    return parts.join(", ");
  }

  function marks(label, names, values) {
    if (!names.length) return null;
    const each = names.map((name, at) => make("span", "", `${name} `, make("b", "", values[at])));
    return make("p", "marks", make("span", "", label), ...each);
  }

  function hypothesisItem(each, group) {
    const kind = matches(each) ? "match" : each.outcome;
    const seats = judges.map((name) => (group.deciding.includes(name) ? name : `${name} (not counted)`));
    return make(
      "li", kind,
      make("span", `tag ${kind}`, OUTCOMES[each.outcome]),
      each.fate && make("span", `tag ${each.fate}`, FATES[each.fate]),
      make("p", "", each.text || `${each.id} (its text is not in the results)`),
      marks("Scores:", seats, [...each.scores].map((score) => (score === "-" ? "none" : score))),
      marks("Forecasts:", group.predictors, [...each.votes].map((vote) => VOTES[vote])),
    );
  }

  function setBlock(set, open) {
    const group = groups[set.number];
    const ending = set.hypotheses.length || !set.ending ? "" : ` (${set.ending})`;
    const counts = make("small", "", ` ${tally(set.hypotheses)}${ending}`);
    const items = set.hypotheses.map((each) => hypothesisItem(each, group));
    const summary = make("summary", "", make("strong", "", nameOf(group)), counts);
    return Object.assign(make("details", "set", summary, make("ol", "", ...items)), { open });
  }

  function taskBody(task, sets) {
    const facts = Object.entries(FACTS).filter(([key]) => task[key]).map(([key, name]) => [name, task[key]]);
    const paper = [task.title, task.paper].filter(Boolean).join(" · ");
    const linked = task.link ? Object.assign(make("a", "", paper), { href: task.link }) : paper;
    if (paper) facts.push(["Paper", linked]);
    const terms = facts.flatMap(([name, value]) => [make("dt", "", name), make("dd", "", value)]);
    const wanted = words();
    const found = (set) => wanted.length > 0 && wanted.every((word) => textOf(set).includes(word));
    const anyFound = sets.some(found);
    const blocks = sets.map((set, at) => setBlock(set, anyFound ? found(set) : at === 0));
    return make("div", "task-body", make("dl", "facts", ...terms), ...blocks);
  }

  function taskItem(task) {
    const sets = setsOf(task);
    const counts = make("small", "", `${task.id} · hypotheses: ${tally(hypothesesOf(sets))}`);
    const item = make("details", "task", make("summary", "", task.question || task.title || task.id, counts));
    item.addEventListener("toggle", () => item.append(taskBody(task, sets)), { once: true });
    return item;
  }

  function textOf(set) {
    return (set.text ??= folded(set.hypotheses.map((each) => `${each.id} ${each.text}`).join(" ")));
  }

  function isWanted(task, wanted) {
    const sets = setsOf(task);
    if (groupChoice.value && !sets.length) return false;
    if (!FILTERS[filterChoice.value](hypothesesOf(sets))) return false;
    task.text ??= folded(["id", "title", "paper", "background", "question", "reference", "elements"].map((key) => task[key]).join(" "));
    return wanted.every((word) => task.text.includes(word) || sets.some((set) => textOf(set).includes(word)));
  }

  let found = [];
  function showMore() {
    const added = found.slice(list.children.length, list.children.length + PAGE).map(taskItem);
    list.append(...added);
    more.hidden = list.children.length >= found.length;
    count.textContent = `${found.length} of ${tasks.length} tasks` + (more.hidden ? "" : `, the first ${list.children.length} shown`);
    return added;
  }

  function update() {
    const wanted = words();
    found = tasks.filter((task) => isWanted(task, wanted));
    list.replaceChildren();
    showMore();
  }

  for (const task of tasks) {
    task.sets = task.sets.map(([number, ending, rows]) => ({
      number, ending,
      hypotheses: rows.map(([id, text, outcome, fate, scores, votes]) => ({ id, text, outcome, fate, scores, votes })),
    }));
  }
  groupChoice.append(...groups.map((group, number) => new Option(nameOf(group), number)));
  example.append(taskBody(tasks[0], tasks[0].sets.slice(0, 1)));
  for (const control of [search, groupChoice, filterChoice]) control.addEventListener("input", update);
  more.addEventListener("click", () => showMore()[0].firstChild.focus());
  update();
}
