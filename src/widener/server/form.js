
const [text, key, status, result] = ["text", "key", "status", "result"].map((id) => document.getElementById(id));
let latest = 0;

async function tagText() {
  const mine = ++latest;
  status.textContent = "Reading…";
  result.replaceChildren();
  try {
    const headers = { "Content-Type": "application/json", Authorization: `Bearer ${key.value}` };
    const response = await fetch("render", { method: "POST", headers, body: JSON.stringify({ text: text.value }) });
    const answer = await response.json();
    if (mine !== latest) return;
    if (response.status === 401) key.hidden = false;
    status.textContent = response.ok ? "" : response.status === 401 ? "Enter the API key." : answer.detail;
    if (response.ok) result.innerHTML = answer.html; // escaped by the server, as in a report
  } catch {
    status.textContent = "The server did not answer.";
  }
}

document.getElementById("ask").addEventListener("submit", (event) => {
  event.preventDefault();
  tagText();
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", async (event) => {
  const files = [...event.dataTransfer.files];
  if (!files.length) return;
  event.preventDefault();
  if (files.length > 1) {
    status.textContent = "Drop one file at a time.";
    return;
  }
  try {
    text.value = new TextDecoder("utf-8", { fatal: true }).decode(await files[0].arrayBuffer());
  } catch {
    status.textContent = `${files[0].name} is not UTF-8 text. Save it as that, or paste its text.`;
    return;
  }
  tagText();
});
