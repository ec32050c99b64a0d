// Keys choose options, and an answer is posted as soon as it is complete.

import {draftOf, keep, send, sendLeftovers} from "./outbox.js";

const retryAfter = 1500, readingTime = 600; // in milliseconds

const here = location.pathname;
const form = document.querySelector("main form");
const fields = [...document.querySelectorAll(".field")];
const status = document.querySelector("[role=status]");
const onward = document.querySelector("[rel=next]");
const instructions = document.querySelector("dialog");

let marked = 0;
function mark(line) {
  marked = Math.max(0, Math.min(line, fields.length - 1));
  fields.forEach((field, i) => field.classList.toggle("marked", i === marked));
}

function say(text, className = "") {
  Object.assign(status, {textContent: text, className});
}

// The page turns only after a first answer that is saved at once. In any other case the
// rater may be typing again, and the rest of that would reach the next question.
let turns = !form?.querySelector(":checked");
let attempt = null; // the latest post, until all is saved

// save posts until the server has the latest choice. One post follows another, so that the last stays.
async function save() {
  say("Saving…");
  while (draftOf(here)) {
    const {next, page, fault} = await (attempt = send(here));
    if (next) {
      onward.href = next;
      for (const part of ["progress", "#count"]) document.querySelector(part).replaceWith(page.querySelector(part));
    } else {
      turns = false;
      say(`Not saved yet. ${fault} Your answer is kept, and is sent again by itself.`, "fault");
      await new Promise(resume => setTimeout(resume, retryAfter));
    }
  }
  attempt = null;
  form.inert = turns;
  if (turns) return location.assign(onward.href);
  onward.hidden = false;
  say("Saved. Go on with Next, or choose again to correct it.");
}

// changed keeps the choices, and returns the first line that lacks one, or -1.
function changed() {
  const unanswered = fields.findIndex(field => !field.querySelector(":checked"));
  keep(here, Object.fromEntries(new FormData(form)), unanswered < 0);
  if (unanswered < 0 && !attempt) save();
  return unanswered;
}

// The options are faint for a moment when a question appears, and when its answer is complete.
// A choice then is a stray one. It starts the wait again, so that the keys that follow it are dropped too.
const pause = form?.animate({opacity: [0.4, 0.6]}, readingTime);

form?.removeAttribute("inert"); // Nor does it take one before this script has loaded.
form?.addEventListener("click", event => {
  const early = pause.playState !== "finished";
  if (early) pause.currentTime = 0;
  if (early || event.detail > 1) event.preventDefault();
}, {capture: true});

form?.addEventListener("click", ({target, defaultPrevented}) => {
  if (target.type !== "radio" || defaultPrevented) return;
  if (attempt) turns = false;
  const unanswered = changed();
  if (unanswered < 0 && turns) pause.play();
  mark(unanswered >= 0 ? unanswered : (fields.indexOf(target.closest(".field")) + 1) % fields.length);
});

form?.addEventListener("focusin", ({target}) => mark(fields.indexOf(target.closest(".field"))));

for (const link of document.querySelectorAll("nav a")) {
  link.addEventListener("click", async event => {
    event.preventDefault();
    turns = false;
    while (attempt) if ((await attempt).fault) return;
    location.assign(link.href);
  });
}

document.querySelector("header button")?.addEventListener("click", () => instructions.showModal());

const moves = {
  ArrowUp: () => mark(marked - 1),
  ArrowDown: () => mark(marked + 1),
  ArrowLeft: () => document.querySelector("[rel=prev]")?.click(),
  ArrowRight: () => onward?.hidden || onward?.click(),
};

addEventListener("keydown", event => {
  if (event.altKey || event.ctrlKey || event.metaKey || form?.inert || instructions?.open) return;
  const option = [...fields[marked]?.querySelectorAll("input") ?? []].find(input => input.value[0] === event.key.toLowerCase());
  const act = option ? () => option.click() : moves[event.key];
  if (!act) return;
  event.preventDefault();
  if (!event.repeat) act(); // A key held down must not answer question after question.
});

// A page that Back brings out of the browser's memory would show an old state.
addEventListener("pageshow", event => event.persisted && location.reload());

// Half an answer must not be mixed into a whole one that came later, from another browser or a sheet.
const draft = form && draftOf(here);
if (draft?.complete || draft && !form.querySelector(":checked")) {
  for (const [name, value] of Object.entries(draft.entries)) form.elements[name].value = value;
  turns &&= !draft.complete;
  mark(changed());
} else {
  mark(0);
}
if (await sendLeftovers() && !form) location.reload();
