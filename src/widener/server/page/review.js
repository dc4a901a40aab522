// The review's state and its history. A change counts only once the server has worked it out,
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

let queue = Promise.resolve();
let nWaiting = 0;

export const isBusy = () => nWaiting > 0;

// Runs tasks one at a time, and reports their failures. Resolves to whether this one worked.
export function inTurn(task) {
  nWaiting++;
  document.body.ariaBusy = true;
  return (queue = queue
    .then(task)
    .then(
      () => true,
      (error) => {
        say("");
        complain(error.message);
        return false;
      },
    )
    .finally(() => {
      document.body.ariaBusy = --nWaiting > 0;
      review.onChange();
    }));
}

// The state as the server takes it, with the data of the given files only.
export function request(state, withData = []) {
  const files = state.files.map((file) => (withData.includes(file) ? file : { ...file, data: "" }));
  return { ...state, files };
}

async function enter(state) {
  const { spans, colours } = await ask("outcome", request(state));
  const placed = state.files.flatMap((file) => file.texts.flatMap(({ key }) => spans[key].map((span) => ({ ...span, key, file }))));
  Object.assign(review, { state, spans: placed, colours });
}

// To be called in turn. `what` names the change, for undoing it.
export async function change(what, changes) {
  const before = review.state;
  await enter({ ...before, ...changes });
  review.undoable.push({ what, state: before });
  review.redoable.length = 0;
  say(`${what}.`);
}

export const decide = (what, decision) => change(what, { decisions: [...review.state.decisions, decision] });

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

export const standIn = (span) => (review.state.numbered ? span.name : `[${span.label}]`);
