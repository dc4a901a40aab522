// Requests to the server: the key, a full queue, and files as base64.

import { $ } from "./dom.js";
import { say } from "./messages.js";

const MAX_BYTES = Number(document.body.dataset.maxBytes);
export const MAX_FILE_BYTES = (MAX_BYTES * 3) / 4; // base64 is a third longer

export const megabytes = (n) => `${Number((n / 1e6).toPrecision(3))} MB`;

export function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",").at(-1));
    reader.onerror = () => reject(new Error(`${blob.name} cannot be opened. If it is a folder, choose the files in it.`));
    reader.readAsDataURL(blob.slice()); // with no type, which could hold a comma
  });
}

export async function ask(route, value) {
  const body = new Blob([JSON.stringify(value)]);
  if (body.size > MAX_BYTES) throw new Error(`That is over ${megabytes(MAX_BYTES)} to send at once. Take fewer files at a time.`);
  for (;;) {
    const { status, answer } = await post(route, body);
    if (status === 200) return answer;
    if (status === 401) await newKey();
    else if (status === 503) await new Promise((resolve) => setTimeout(resolve, 1000));
    else throw new Error(answer.detail);
  }
}

async function post(route, body) {
  // Only Basic authentication can carry letters beyond ASCII.
  const headers = { Authorization: `Basic ${await base64(new Blob([`:${$("key").value}`]))}` };
  try {
    const response = await fetch(`review/${route}`, { method: "POST", headers, body });
    return { status: response.status, answer: await response.json() };
  } catch {
    throw new Error("The server did not answer. Your work is still here: try again once it runs.");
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
