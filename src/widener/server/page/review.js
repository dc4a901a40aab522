// The review's state and its history. A change stands only once the server has worked it out,
// so what is shown is what would be downloaded.

import { complain, say } from "./messages.js";
import { ask } from "./server.js";

export const review = {
  state: { files: [], decisions: [], unticked: [], least: 0, numbered: true }, // see review/state.py
  spans: [], // of all texts, in order, each with its text's `key` and its `file`
  colours: {}, // a class for each label
  nextKey: 0,
  undoable: [],
  redoable: [],
  onChange() {},
};

let outcome = []; // the spans as the server last gave them
const unsettled = new Set(); // decisions that are shown, and on their way to the server
let batch = null; // the steps of the last task in the queue, while more may join it
let queue = Promise.resolve();
let nWaiting = 0;

export const isBusy = () => nWaiting > 0;
export const standIn = (span) => (review.state.numbered && span.stand_in) || `[${span.label}]`;

function show() {
  const ruled = new Map([...unsettled].flatMap((decision) => decision.places.map((place) => [place.join(), decision])));
  review.spans = outcome.map((span) => {
    const { status, label = span.label } = ruled.get([span.key, span.start, span.end].join()) ?? {};
    return status ? { ...span, status, label, doubt: null, stand_in: null, name: `${status} ${span.name}` } : span;
  });
  review.onChange();
}

// Runs tasks one at a time, and reports their failures.
export function inTurn(task) {
  batch = null;
  document.body.ariaBusy = ++nWaiting > 0;
  queue = queue
    .then(task)
    .catch((error) => {
      say("");
      complain(error.message);
    })
    .finally(() => {
      document.body.ariaBusy = --nWaiting > 0;
      show();
    });
}

// The state as the server takes it, with the data of the given files only.
export function request(state, withData = []) {
  return { ...state, files: state.files.map((file) => (withData.includes(file) ? file : { ...file, data: "" })) };
}

async function enter(state) {
  const { spans, colours } = await ask("outcome", request(state));
  outcome = state.files.flatMap((file) => file.texts.flatMap(({ key }) => spans[key].map((span) => ({ ...span, key, file }))));
  Object.assign(review, { state, colours });
}

// Each step has `what`, its name in the history, and `changes`, a function of the state.
async function take(steps) {
  let { state } = review;
  const passed = steps.map(({ what, changes }) => {
    const before = state;
    state = { ...state, ...changes(state) };
    return { what, state: before };
  });
  await enter(state);
  review.undoable.push(...passed);
  review.redoable.length = 0;
}

export const deciding = (decision) => (state) => ({ decisions: [...state.decisions, decision] });

// To be called in turn. Resolves to the new spans.
export async function change(what, changes) {
  await take([{ what, changes }]);
  say(`${what}.`);
  return outcome;
}

// A decision about spans shows at once: the server takes seconds to renumber a long case.
export function decide(what, decision) {
  if (!batch) {
    const steps = [];
    inTurn(() => {
      if (batch === steps) batch = null;
      return take(steps).finally(() => steps.forEach((step) => unsettled.delete(step.decision)));
    });
    batch = steps;
  }
  batch.push({ what, decision, changes: deciding(decision) });
  unsettled.add(decision);
  say(`${what}.`);
  show();
}

async function travel(from, to, verb) {
  if (!from.length) return;
  const [{ what, state }, left] = [from.at(-1), review.state];
  await enter(state);
  from.pop();
  to.push({ what, state: left });
  say(`${verb}: ${what}.`);
}

export const undo = () => inTurn(() => travel(review.undoable, review.redoable, "Undone"));
export const redo = () => inTurn(() => travel(review.redoable, review.undoable, "Redone"));
