if (document.getElementById("flagged-data")) {
  const STEP = 20;
  const ids = ["data", "dataset", "kind", "writer", "search", "count", "list", "more"];
  const [data, dataset, kind, writer, search, count, list, more] = ids.map((id) =>
    document.getElementById(`flagged-${id}`),
  );
  const audits = JSON.parse(data.textContent);
  const fold = (text) => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase().replaceAll("ς", "σ");
  const number = (value) => value.toLocaleString("en");
  let shown = STEP;

  // Text only ever enters the page as text.
  const append = (parent, tag, text, properties = {}) =>
    parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, ...properties }));

  const offer = (select, values) => {
    select.replaceChildren();
    append(select, "option", "all", { value: "" });
    values.forEach((value) => append(select, "option", value, { value }));
    select.parentElement.style.display = values.length > 1 ? "" : "none";
  };

  const matches = (item, words) => {
    if (kind.value && !item.flags.some(([own]) => own === kind.value)) return false;
    if (writer.value && item.writer !== writer.value) return false;
    const texts = [...item.flags, ...item.candidates].map(([, text]) => text);
    item.folded ??= fold([item.place, item.context, ...texts].join(" "));
    return words.every((word) => item.folded.includes(word));
  };

  const showItem = (item) => {
    const [entry, lang] = [append(list, "li", ""), item.language];
    append(entry, "small", item.place);
    item.flags.forEach(([, text]) => append(entry, "p", text, { className: "flag" }));
    if (item.context) append(entry, "p", item.context, { dir: "auto", lang });
    for (const [name, text] of item.candidates) {
      const paragraph = append(entry, "p", "");
      append(paragraph, "b", `${name}: `);
      append(paragraph, "bdi", text, { lang });
    }
  };

  const redraw = () => {
    const audit = audits[dataset.selectedIndex];
    const words = fold(search.value).split(/\s+/).filter(Boolean);
    const found = audit.items.filter((item) => matches(item, words));
    const sentences = [`Flagged in ${audit.name}: ${number(audit.flagged)}.`];
    if (audit.items.length < audit.flagged) sentences.push(`This page holds ${number(audit.items.length)} of them.`);
    if (found.length < audit.items.length) sentences.push(`Matches: ${number(found.length)}.`);
    count.textContent = sentences.join(" ");
    list.replaceChildren();
    found.slice(0, shown).forEach(showItem);
    more.hidden = found.length <= shown;
  };

  const filter = () => {
    shown = STEP;
    redraw();
  };

  const chooseDataset = () => {
    const audit = audits[dataset.selectedIndex];
    offer(kind, audit.kinds);
    offer(writer, [...new Set(audit.items.map((item) => item.writer))].filter(Boolean).sort());
    filter();
  };

  audits.forEach((audit) => append(dataset, "option", audit.name));
  dataset.addEventListener("input", chooseDataset);
  [kind, writer, search].forEach((control) => control.addEventListener("input", filter));
  more.addEventListener("click", () => {
    shown += 5 * STEP;
    redraw();
  });
  chooseDataset();
}
