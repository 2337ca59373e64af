// Live previews, the countdown and polling for news. Every page works without this script.
// It holds no rules and no words: previews come from the server, and words from data attributes.
"use strict";

const form = document.getElementById("orders-form");
let drafting = Boolean(form && "drafted" in form.dataset);
document.addEventListener("input", () => (drafting = true));

// Replace only what differs, so that a list that the player has opened stays open.
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  const [mine, theirs] = [[...old.childNodes], [...fresh.childNodes]];
  const alike = old.nodeName === fresh.nodeName && old.id === fresh.id;
  if (!alike || !old.matches?.("div, details, p, pre") || old.className !== fresh.className) {
    old.replaceWith(fresh);
    return;
  }
  if (fresh.open) old.open = true;
  theirs.forEach((node, at) => (mine[at] ? morph(mine[at], node) : old.append(node)));
  mine.slice(theirs.length).forEach((node) => node.remove());
}

// A control that a player has touched no longer follows its attributes, which morph compares.
function showAsServed() {
  for (const option of form.querySelectorAll("option")) option.selected = option.defaultSelected;
  for (const input of form.querySelectorAll("input")) input.checked = input.defaultChecked;
}

// Drafts last as long as the tab. A browser may refuse to store them.
const drafts = {
  read(key) {
    try {
      return JSON.parse(sessionStorage.getItem(key));
    } catch {
      return null;
    }
  },
  write(key, value) {
    try {
      if (value) sessionStorage.setItem(key, JSON.stringify(value));
      else sessionStorage.removeItem(key);
    } catch {}
  },
};

function answersOf(sent) {
  const answers = new URLSearchParams(sent);
  for (const name of ["csrf_token", "once", "previewed", "action"]) answers.delete(name);
  return answers;
}
const answersNow = () => answersOf(new FormData(form));
const draftKey = form && `draft ${form.getAttribute("action")}`;
const basis = form && `${form.elements.wait.value} ${form.dataset.sealed}`;
const saveDraft = (answers) => drafts.write(draftKey, { basis, answers: String(answers) });

const offline = document.getElementById("offline");
let newest = 0;
async function preview(answers) {
  const turn = ++newest;
  const button = document.getElementById("preview");
  drafting = true;
  saveDraft(answers);
  answers.set("action", "preview");
  if (form.elements.csrf_token) answers.set("csrf_token", form.elements.csrf_token.value);
  form.setAttribute("aria-busy", "true");
  try {
    const signal = AbortSignal.timeout?.(15000);
    const response = await fetch(form.getAttribute("action"), { method: "POST", body: answers, signal });
    if (response.status >= 500) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (turn !== newest) return;
    if (!response.ok || !page.getElementById("draft")) {
      location.assign(form.getAttribute("action"));
      return;
    }
    const focused = document.activeElement;
    morph(document.getElementById("draft"), page.getElementById("draft"));
    showAsServed();
    document.getElementById("map").replaceWith(page.getElementById("map"));
    if (!focused.isConnected) {
      const twin = focused.id ? document.getElementById(focused.id) : placeOnMap(focused);
      twin?.focus({ preventScroll: true });
    }
    saveDraft(answersNow());
    button.hidden = offline.hidden = true;
  } catch {
    if (turn === newest) button.hidden = offline.hidden = false;
  }
  if (turn === newest) form.removeAttribute("aria-busy");
}

function placeOnMap(link) {
  const place = (each) => each.getAttribute("aria-label")?.split(/[:,]/)[0];
  const links = [...document.querySelectorAll("#map svg a[aria-label]")];
  return links.find((each) => place(each) === place(link));
}

if (form) {
  document.getElementById("preview").hidden = true;
  form.addEventListener("change", () => preview(answersNow()));
  // A draft outlasts Back and a reload, but not a new wait, or orders that were sent since.
  const saved = drafts.read(draftKey);
  const returned = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  const isDraft = saved?.basis === basis && saved.answers !== String(answersNow());
  if (isDraft && (returned || !drafting)) preview(new URLSearchParams(saved.answers));
  else if (drafting) saveDraft(answersNow());
  else drafts.write(draftKey, null);
  document.addEventListener("click", (event) => {
    const link = event.target.closest("#map svg a, #map .button");
    if (!link) return;
    event.preventDefault();
    preview(answersOf(new URL(link.getAttribute("href"), location).searchParams));
  });
}

// Typed text is kept too, until the server has answered the form that it was sent with.
const textKey = (area) => `text ${area.form.getAttribute("action") ?? location.pathname} ${area.id}`;
const wentBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
if (!wentBack) drafts.read("sent")?.forEach((key) => drafts.write(key, null));
drafts.write("sent", null);
for (const area of document.querySelectorAll("form textarea[id]")) {
  const over = area.form.elements.wait ? basis : null;
  const saved = drafts.read(textKey(area));
  if (saved?.text && saved.text !== area.value && (area.id !== "orders" || saved.over === over)) {
    area.value = saved.text;
    drafting = true;
    for (let at = area; (at = at.parentElement.closest("details")); ) at.open = true;
  }
  area.addEventListener("input", () => drafts.write(textKey(area), { over, text: area.value }));
}

document.addEventListener("submit", (event) => {
  // Some browsers say that they are offline while a site on this machine can be reached.
  offline.hidden = navigator.onLine || event.target.dataset.warned === "yes";
  if (!offline.hidden) {
    event.preventDefault();
    event.target.dataset.warned = "yes";
    return;
  }
  drafts.write("sent", [...event.target.querySelectorAll("textarea[id]")].map(textKey));
  if (event.target.getAttribute("action") === "/sign-out") sessionStorage.clear();
});
addEventListener("online", () => (offline.hidden = true));
// A page that Back brings out of the browser's memory has old orders, and forms that are spent.
addEventListener("pageshow", (event) => event.persisted && location.reload());

// The server says how long is left, so a wrong clock on this device does no harm.
const opened = Date.now();
const say = (name, value) => document.body.dataset[name].replace("{}", value);
function countDown() {
  for (const clock of document.querySelectorAll("[data-seconds]")) {
    const left = Math.round(clock.dataset.seconds - (Date.now() - opened) / 1000);
    const days = left < 2 * 86400 ? 0 : Math.floor(left / 86400);
    const parts = [[days, "days"], [left / 3600 - 24 * days, "h"], [(left / 60) % 60, "min"], [left % 60, "s"]];
    const from = parts.findIndex(([amount]) => amount >= 1);
    const shown = parts.slice(from, from + 2).filter(([amount]) => amount >= 1).map(([amount, unit]) => say(unit, Math.floor(amount)));
    clock.textContent = left > 0 ? say("left", shown.join(" ")) : say("past");
  }
}
countDown();
setInterval(countDown, 1000);

// Poll often just after an order, and seldom later. A draft is never thrown away.
const news = document.getElementById("news");
async function poll(pause) {
  await new Promise((wake) => setTimeout(wake, pause));
  const response = document.hidden ? null : await fetch(news.dataset.from).catch(() => null);
  const version = response?.ok && !response.redirected ? await response.text() : news.dataset.version;
  const refused = document.querySelector("[role=alert]");
  if (version !== news.dataset.version && !drafting && !refused) {
    location.replace(news.querySelector("a").href);
    return;
  }
  news.hidden = version.split("|")[0] === news.dataset.version.split("|")[0];
  poll(Math.min(2 * pause, 20000));
}
if (news) poll(300);

document.addEventListener("keydown", (event) => {
  const relation = { ArrowLeft: "prev", ArrowRight: "next" }[event.key];
  if (relation && !event.altKey && !event.metaKey) document.querySelector(`a[rel=${relation}]`)?.click();
});
