// Keys choose options, and an answer is posted as soon as it is complete.

const form = document.querySelector("form");
const fields = [...document.querySelectorAll(".field")];
const status = document.querySelector("[role=status]");
const correcting = Boolean(form?.querySelector(":checked"));

let marked = 0;
function mark(line) {
  marked = Math.max(0, Math.min(line, fields.length - 1));
  fields.forEach((field, i) => field.classList.toggle("marked", i === marked));
}

// One post follows another, so that the last choice is the one that stays, and
// leaving the page waits for them. It resolves to whether all is saved.
let saved = Promise.resolve(true);

async function post(answer) {
  status.className = "";
  status.textContent = "Saving…";
  const response = await fetch(location.href, {method: "POST", body: answer}).catch(() => null);
  if (!response?.ok) {
    form.inert = false;
    status.className = "fault";
    status.textContent = `Not saved. ${response ? await response.text() : "The server does not answer."} Choose again to retry.`;
    return false;
  }
  status.textContent = "Saved.";
  if (!correcting) location.assign(response.url);
  return true;
}

form?.addEventListener("click", ({target}) => {
  if (target.type !== "radio") return;
  const unanswered = fields.findIndex(field => !field.querySelector(":checked"));
  mark(unanswered >= 0 ? unanswered : fields.indexOf(target.closest(".field")) + 1);
  if (unanswered < 0) {
    const answer = new URLSearchParams(new FormData(form));
    form.inert = !correcting; // A stray key must not change an answer while the page turns.
    saved = saved.then(() => post(answer));
  }
});

for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", async event => {
    event.preventDefault();
    if (await saved) location.assign(link.href);
  });
}

form?.addEventListener("focusin", ({target}) => mark(fields.indexOf(target.closest(".field"))));

const moves = {
  ArrowUp: () => mark(marked - 1),
  ArrowDown: () => mark(marked + 1),
  ArrowLeft: () => document.querySelector("[rel=prev]")?.click(),
  ArrowRight: () => document.querySelector("[rel=next]")?.click(),
};

addEventListener("keydown", event => {
  if (event.altKey || event.ctrlKey || event.metaKey || form?.inert) return;
  const option = [...fields[marked]?.querySelectorAll("input") ?? []].find(input => input.value[0] === event.key.toLowerCase());
  const act = option ? () => option.click() : moves[event.key];
  if (!act) return;
  event.preventDefault();
  if (!event.repeat) act(); // A key held down must not answer question after question.
});

mark(0);
