// Requests to the server. One that gets no answer waits, and is sent again.

import { $ } from "./dom.js";
import { say } from "./messages.js";

const MAX_BYTES = Number(document.body.dataset.maxBytes);
export const MAX_FILE_BYTES = (MAX_BYTES * 3) / 4; // base64 is a third longer
export const isStored = document.body.classList.contains("stored");

let desk = null; // the promise of this tab's case on the server
let opened = null;
let authorization = "";
const journal = []; // each change to a temporary case, to make that again if the server loses it

export const megabytes = (n) => `${Number((n / 1e6).toPrecision(3))} MB`;
const pause = () => new Promise((resolve) => setTimeout(resolve, 1000));

export function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",").at(-1));
    reader.onerror = () => reject(new Error(`${blob.name} cannot be opened. If it is a folder, choose the files in it.`));
    reader.readAsDataURL(blob.slice()); // with no type, which could hold a comma
  });
}

export async function ask(route, value = {}) {
  for (;;) {
    const own = (desk ??= open());
    const id = await own.catch((error) => {
      desk = null;
      throw error;
    });
    const { isGone, answer } = await post(route, { ...value, desk: id });
    if (!isGone) return answer;
    if (desk === own) desk = null;
  }
}

// A change has an id, so that it is made once even if it is sent twice.
export async function send(route, value) {
  const change = { ...value, id: crypto.getRandomValues(new Uint32Array(4)).join() };
  const answer = await ask(route, change);
  if (!isStored) journal.push([route, change]);
  return answer;
}

async function open() {
  const { answer } = await post("open", {});
  if (answer.name) document.title = `${($("case").textContent = answer.name)} · widener`;
  for (const [route, change] of journal) {
    if ((await post(route, { ...change, desk: answer.desk })).isGone) return open();
  }
  return (opened = answer.desk);
}

async function post(route, value) {
  const body = new Blob([JSON.stringify(value)]);
  if (body.size > MAX_BYTES) throw new Error(`That is over ${megabytes(MAX_BYTES)} to send at once.`);
  for (;;) {
    const { status, answer } = await attempt(route, body);
    $("offline").hidden = Boolean(status);
    if (status === 200 || status === 410) return { isGone: status === 410, answer };
    if (status === 401 && isStored) throw new Error("This address lacks the case's token. Open the one that `widener review` printed.");
    if (status === 401) await newKey();
    else if (!status || status === 503) await pause();
    else throw new Error(answer.detail);
  }
}

async function attempt(route, body) {
  // Only Basic authentication can carry letters beyond ASCII.
  authorization = `Basic ${await base64(new Blob([`:${isStored ? location.hash.slice(1) : $("key").value}`]))}`;
  try {
    const response = await fetch(`review/${route}`, { method: "POST", headers: { authorization }, body });
    const text = await response.text();
    if (response.headers.get("content-type") === "application/json") return { status: response.status, answer: JSON.parse(text) };
    // A proxy says 502 or 504 while the server is down.
    return response.status > 501 ? {} : { status: 500, answer: { detail: `The request was refused with status ${response.status}.` } };
  } catch {
    return {};
  }
}

async function newKey() {
  const doing = $("status").textContent;
  say($("key").value ? "The key is wrong. Enter it again." : "Enter the API key.");
  $("unlock").hidden = false;
  $("key").focus();
  $("key").select();
  await new Promise((resolve) => $("unlock").addEventListener("submit", resolve, { once: true }));
  $("unlock").hidden = true;
  say(doing);
}

$("unlock").addEventListener("submit", (event) => event.preventDefault());
addEventListener("hashchange", () => isStored && location.reload());

addEventListener("pagehide", () => {
  if (opened) fetch("review/close", { method: "POST", headers: { authorization }, body: JSON.stringify({ desk: opened }), keepalive: true });
});
