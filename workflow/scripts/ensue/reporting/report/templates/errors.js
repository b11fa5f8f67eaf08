// The list of errors. The address holds the chosen score and the search, as in #errors?run=NAME&search=WORDS.
const PAGE = 20;
const ADDRESS = "#errors?";
const [data, chooser, search, count, list, more] = ["data", "run", "search", "count", "list", "more"].map((id) =>
  document.getElementById(id),
);
const { items, runs, opening } = data ? JSON.parse(data.textContent) : {};
// Letter by letter, so that a match can be found again in the text. A final sigma is a sigma.
const plain = (letter) => letter.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replace("ς", "σ");
const folded = (text) => Array.from(text, plain).join("");
const nameOf = (run) => `${run.table}: ${run.label}`;
const searchable = [];
let shown = PAGE;
// The address of the reader's choice, once there is one, and the name in it if the page has no such score.
let [address, unknown] = ["", ""];

// Text only ever enters the page as text.
function add(parent, tag, text, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, ...properties }));
}

function highlight(element, words) {
  const letters = Array.from(new Intl.Segmenter().segment(element.textContent), (each) => each.segment);
  const owners = letters.flatMap((letter, at) => Array(folded(letter).length).fill(at));
  const [text, marked] = [folded(element.textContent), new Set()];
  for (const word of words) {
    for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
      owners.slice(at, at + word.length).forEach((owner) => marked.add(owner));
    }
  }
  element.replaceChildren();
  letters.forEach((letter, at) => {
    const parent = !marked.has(at) ? element : marked.has(at - 1) ? element.lastChild : add(element, "mark", "");
    parent.append(letter);
  });
  element.normalize();
}

function line(entry, label, text, lang, className = "") {
  const paragraph = add(entry, "p", "", { className });
  add(paragraph, "b", `${label}: `);
  add(paragraph, "bdi", text, { lang });
}

function show([at, seeds, tied, chosen], run) {
  const [id, context, candidates, labels, side, lang] = items[at];
  const entry = add(list, "li", "");
  const remarks = [run.seeds > 1 && `wrong with ${seeds} of ${run.seeds} seeds`, tied && "a tie"];
  const heading = add(entry, "small", "");
  add(heading, "bdi", id);
  heading.append(...remarks.filter(Boolean).map((remark) => ` · ${remark}`));
  if (context) add(add(entry, "p", "", { dir: "auto" }), "span", context, { lang });
  if (candidates.length === 1) {
    const verdict = labels[0] ? "Rejected, but comes" : "Accepted, but does not come";
    line(entry, `${verdict} ${side}`, candidates[0], lang);
    return;
  }
  candidates.forEach((text, place) => labels[place] && line(entry, "Right", text, lang));
  candidates.forEach((text, place) => {
    const label = place !== chosen ? "Wrong" : tied ? "Wrong, and tied for first" : "Wrong, and chosen";
    if (!labels[place]) line(entry, label, text, lang, place === chosen ? "chosen" : "");
  });
}

function draw() {
  const run = runs[chooser.selectedIndex];
  list.replaceChildren();
  count.className = run ? "note" : "warning";
  if (!run) {
    count.textContent = `This page has no errors of “${unknown}”. It may have been rebuilt since the link was made. Choose a score above.`;
    more.hidden = true;
    return;
  }
  const words = folded(search.value).split(/\s+/).filter(Boolean);
  const found = run.errors.filter(([at]) => {
    searchable[at] ??= folded(items[at].slice(0, 3).flat().join(" "));
    return words.every((word) => searchable[at].includes(word));
  });
  const number = (value) => value.toLocaleString("en");
  count.textContent = [
    `${nameOf(run)} is wrong on ${number(run.wrong)} of ${number(run.tested)} items${run.seeds > 1 ? " with at least one seed" : ""}.`,
    run.errors.length < run.wrong
      ? `This page holds the ${number(run.errors.length)} most confident errors.`
      : "The most confident errors come first.",
    run.errors.length && !run.has_context ? "The model saw no context." : "",
    words.length ? `Matches: ${number(found.length)}.` : "",
  ].join(" ");
  found.slice(0, shown).forEach((error) => show(error, run));
  if (words.length) list.querySelectorAll("bdi, span").forEach((element) => highlight(element, words));
  more.hidden = found.length <= shown;
}

function followAddress() {
  // The link to this section keeps the choice that the reader has made.
  if (location.hash === "#errors" && address) history.replaceState(null, "", address);
  const isChoice = location.hash.startsWith(ADDRESS);
  if (isChoice) {
    address = location.hash;
    const asked = new URLSearchParams(address.slice(ADDRESS.length));
    chooser.selectedIndex = asked.has("run") ? runs.map(nameOf).indexOf(asked.get("run")) : opening;
    unknown = asked.get("run");
    search.value = asked.get("search") ?? "";
  }
  draw();
  if (isChoice) document.getElementById("errors").scrollIntoView();
}

function select() {
  const run = chooser.value || unknown;
  address = ADDRESS + new URLSearchParams({ run, ...(search.value && { search: search.value }) });
  shown = PAGE;
  draw();
  history.replaceState(null, "", address);
}

if (data) {
  let group;
  for (const run of runs) {
    if (group?.label !== run.table) group = add(chooser, "optgroup", "", { label: run.table });
    add(group, "option", run.label, { value: nameOf(run) });
  }
  chooser.selectedIndex = opening;
  chooser.addEventListener("input", select);
  search.addEventListener("input", select);
  more.addEventListener("click", () => {
    shown += 5 * PAGE;
    draw();
  });
  addEventListener("hashchange", followAddress);
  // After a browser has put back what the controls held.
  addEventListener("pageshow", followAddress);
}
