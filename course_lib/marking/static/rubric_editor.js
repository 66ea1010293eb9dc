// The dialog in which a rubric is edited. It gives the new rubric, and changes nothing itself.
function editRubric(question, apply) {
  const holders = (id) => question.piles.filter((pile) => pile.marking.items.includes(id)).flatMap((pile) => pile.refs).length;

  function addRow({ id, points, comment }) {
    const worth = element("input", { value: figure(points), className: "worth", ariaLabel: "Points", inputMode: "decimal" });
    const text = element("input", { value: comment, className: "says", ariaLabel: "Comment", maxLength: 2000 });
    const remove = element("button", { textContent: "Remove" });
    const row = element("div", { className: "row" }, worth, text, element("span", { className: "quiet" }, plural(holders(id), "answer")), remove);
    row.read = () => ({ id, points: readNumber(worth.value), comment: text.value.trim() });
    remove.onclick = () => {
      if (holders(id) && !confirm(`This item is on ${plural(holders(id), "answer")}, whose marks will be added up without it. Remove it?`)) return;
      row.remove();
      review();
    };
    $("rows").append(row);
    return text;
  }

  const isNew = (item) => !question.rubric.some(({ id }) => id === item.id);
  const read = () => [...$("rows").children].map((row) => row.read()).filter((item) => item.comment || item.points || !isNew(item));

  function review() {
    const isSound = read().every((item) => item.comment && !Number.isNaN(item.points));
    const sum = `The items that earn points add up to ${figure(total(earning(read())))}, and the question is out of ${figure(question.maximum)}.`;
    $("sum").textContent = isSound ? sum : "Each item needs a comment, and points such as 1, 0.5, 0,5 or -1.";
    $("apply").disabled = !isSound;
  }

  const addBlank = () => addRow({ id: Math.random().toString(36).slice(2, 10), points: 0, comment: "" }).focus();
  $("rows").replaceChildren();
  question.rubric.forEach(addRow);
  $("add").onclick = addBlank;
  $("again").hidden = !question.ofScheme.length;
  $("again").onclick = () => {
    const own = read().filter((item) => !question.ofScheme.some(({ id }) => id === item.id));
    $("rows").replaceChildren();
    [...question.ofScheme, ...own].forEach(addRow);
    review();
  };
  $("cancel").onclick = () => $("editor").close();
  $("apply").onclick = () => {
    $("editor").close();
    apply(read());
  };
  $("editor").oninput = review;
  $("editor").onkeydown = (event) => {
    event.stopPropagation();
    if (event.key !== "Enter" || event.target.tagName !== "INPUT") return;
    event.preventDefault();
    $("apply").click();
  };
  $("editor").showModal();
  addBlank();
  review();
}
