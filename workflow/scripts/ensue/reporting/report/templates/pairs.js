"use strict";
// Each table's choice of two scores. A pair has both names, and then an answer for each order of asking.
for (const chooser of document.querySelectorAll(".pairs")) {
  const pairs = JSON.parse(chooser.dataset.pairs);
  const [one, other] = chooser.querySelectorAll("select");
  const rivals = () => pairs.filter((pair) => pair.slice(0, 2).includes(one.value));
  const rival = ([first, second]) => (first === one.value ? second : first);
  const offer = (select, names) => select.replaceChildren(...names.map((name) => new Option(name, name)));

  const tell = () => {
    const [first, , forward, backward] = rivals().find((pair) => rival(pair) === other.value);
    chooser.querySelector("[role=status]").textContent = first === one.value ? forward : backward;
  };
  const choose = () => {
    const [before, names] = [other.value, rivals().map(rival)];
    offer(other, names);
    if (names.includes(before)) other.value = before;
    tell();
  };
  offer(one, [...new Set([...pairs.map(([first]) => first), ...pairs.map(([, second]) => second)])]);
  one.addEventListener("input", choose);
  other.addEventListener("input", tell);
  choose();
}
