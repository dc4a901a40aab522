// What the page shows of the case, and the queue of what it has yet to ask. The case is on the
// server, so what is shown is what would be written.

import { complain, say } from "./messages.js";
import { ask, send } from "./server.js";

export const review = {
  view: { files: [], labels: [], names: [], hits: [], sheet: null, style: "numbers", policy: "anonymous", least: 0 }, // see review/views.py
  look: { file: null, part: 0, sought: "" },
  nSteps: 0, // that this tab has taken
  onChange() {},
};

let ahead = []; // decisions that are shown before the view has them
let queue = Promise.resolve();
let nWaiting = 0;
let nUnsent = 0;

export const isBusy = () => nWaiting > 0;
export const hasUnsent = () => nUnsent > 0;
export const lookOf = (label) => review.view.labels.find((one) => one.label === label)?.look ?? "";
export const openFiles = () => review.view.files.filter((file) => !file.closed);
export const openFile = () => review.view.files.find((file) => file.id === review.view.sheet?.id);
export const placeOf = ({ key, start, end }) => [key, start, end];

export function spansOf({ key, spans }) {
  return spans.map((span) =>
    ahead.reduce((shown, { about, step }) => {
      const isAlike = about.name === shown.name && (about.doubt ? shown.doubt : about.status === shown.status && about.label === shown.label);
      const isReached = (about.key === key && about.start === shown.start) || (step.everywhere && isAlike);
      return isReached ? { ...shown, status: step.status, label: step.label, doubt: null, stand_in: "" } : shown;
    }, { ...span, key }),
  );
}

// Runs tasks one at a time, and reports their failures. Resolves to the task's result.
export function inTurn(task) {
  document.body.ariaBusy = ++nWaiting > 0;
  return (queue = queue
    .then(task)
    .catch((error) => {
      say("");
      complain(error.message);
    })
    .finally(() => {
      document.body.ariaBusy = --nWaiting > 0;
      review.onChange();
    }));
}

// To be called in turn. With a `place`, it opens the part of the file that holds it.
export async function refresh(look = {}) {
  const known = ahead.filter(({ isTaken }) => isTaken);
  review.view = await ask("view", { ...review.look, ...look });
  const { sheet } = review.view;
  Object.assign(review.look, { file: sheet?.id ?? null, part: sheet?.part ?? 0 });
  ahead = ahead.filter((one) => !known.includes(one));
}

export const turnTo = (look) => inTurn(() => refresh({ part: 0, ...look }));

// To be called in turn.
export async function takeNow(step, look) {
  const said = await send("step", { step });
  review.nSteps++;
  await refresh(look);
  say(`${said}.`);
  return said;
}

// A decision `about` a span shows at once, as the server may be busy or down.
export function take(step, { about, look } = {}) {
  const shown = about && { about, step };
  if (shown) ahead.push(shown);
  nUnsent++;
  say("Saving…");
  const taken = inTurn(async () => {
    try {
      const said = await send("step", { step }).finally(() => nUnsent--);
      review.nSteps++;
      if (shown) shown.isTaken = true;
      if (!nUnsent || look) await refresh(look);
      say(`${said}.`);
      return said;
    } catch (error) {
      ahead = ahead.filter((one) => one !== shown);
      await refresh();
      throw error;
    }
  });
  if (shown) review.onChange();
  return taken;
}
