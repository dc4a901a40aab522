// The status line, and the list of problems, which stays until it is dismissed.

import { $, element } from "./dom.js";

const problems = $("problems").querySelector("ul");

export function say(message) {
  $("status").textContent = message;
}

export function complain(message) {
  if (![...problems.children].some((item) => item.textContent === message)) problems.append(element("li", {}, message));
  $("problems").hidden = false;
  $("problems").scrollIntoView({ block: "nearest" });
}

$("problems").querySelector("button").addEventListener("click", () => {
  problems.replaceChildren();
  $("problems").hidden = true;
});
