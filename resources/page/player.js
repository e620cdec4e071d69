// Shows the frames that it is given. Every picture and every number was made by gdviz.
"use strict";
(async () => {
  const $ = (id) => document.getElementById(id);
  function unpack(text) {
    const bytes = Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  }
  const scenes = await Promise.all($("frames").textContent.split(" ").map(unpack));
  const slider = $("slider");
  const revealed = new Set();
  let place = 0, choice = 0, at = 0, timer = null;

  const scene = () => scenes[place];
  const reel = () => scene().reels[choice];
  const last = () => reel().frames.length - 1;

  function fill(element, piece) {
    const markup = scene().pieces[piece];
    if (element.shown !== markup) element.innerHTML = element.shown = markup;
  }

  function draw() {
    const asked = revealed.has(place), ended = at === last();
    const frame = asked && ended ? reel().revealed : reel().frames[at];
    frame.plots.forEach(([backdrop, marks, words], index) => {
      const svg = $("plots").children[index];
      fill(svg.firstChild, backdrop);
      fill(svg.lastChild, marks);
      svg.setAttribute("aria-label", scene().pieces[words]);
    });
    fill($("numbers"), frame.numbers);
    fill($("working"), frame.working);
    $("verdict").textContent = ended && (asked || !scene().asks) ? reel().verdict : "";
    $("answer").hidden = !asked;
    $("reveal").textContent = asked ? "Hide the answer" : "Show the answer";
    $("reveal").setAttribute("aria-expanded", asked);
    $("play").textContent = timer ? "Pause" : "Play";
    $("count").textContent = `step ${frame.step.toLocaleString("en")}`;
    slider.max = last();
    slider.value = at;
    slider.setAttribute("aria-valuetext", $("count").textContent);
    $("numbers").setAttribute("aria-live", timer ? "off" : "polite");
  }

  function seek(index) {
    clearInterval(timer);
    timer = null;
    at = Math.max(0, Math.min(index, last()));
    draw();
  }

  function play() {
    if (timer) return seek(at);
    if (at === last()) at = 0;
    timer = setInterval(() => (++at >= last() ? seek(at) : draw()), 1000 / scene().speed);
    draw();
  }

  // Another α opens at the same step, or the last that it has before that.
  function choose(index) {
    const { step } = reel().frames[at];
    choice = index;
    [...$("choices").children].forEach((button, i) => button.setAttribute("aria-pressed", i === index));
    $("thinned").textContent = reel().thinned;
    seek(reel().frames.findLastIndex((frame) => frame.step <= step));
  }

  function open(index) {
    if (!scenes[index]) return;
    [place, choice, at] = [index, 0, scenes[index].start];
    const { words, answer, reels, plots, works, asks } = scene();
    $("scenes").selectedIndex = place;
    $("words").innerHTML = words;
    $("answer").innerHTML = answer;
    $("plots").outerHTML = plots;
    $("reveal").hidden = !asks;
    $("details").open = works;
    $("before").disabled = !place;
    $("after").disabled = place === scenes.length - 1;
    $("choices").replaceChildren(
      ...(reels.length > 1 ? reels : []).map(({ label }, i) =>
        Object.assign(document.createElement("button"), { textContent: label, onclick: () => choose(i) })),
    );
    choose(0);
  }

  function reveal() {
    if (!scene().asks) return;
    if (revealed.delete(place)) return seek(at);
    revealed.add(place);
    seek(last());
  }

  function onward() {
    if (scenes.length === 1) seek(at + 1);
    else if (timer) seek(last());
    else if (at < last()) play();
    else open(place + 1);
  }

  function backward() {
    if (scenes.length === 1) seek(at - 1);
    else if (at) seek(0);
    else if (place) {
      open(place - 1);
      seek(last());
    }
  }

  const keys = {
    " ": play,
    ArrowRight: () => seek(at + 1),
    ArrowLeft: () => seek(at - 1),
    Home: () => seek(0),
    r: () => seek(0),
    End: () => seek(last()),
    PageDown: onward,
    PageUp: backward,
    h: reveal,
    a: () => choose((choice + 1) % scene().reels.length),
  };
  addEventListener("keydown", (event) => {
    const { key, target } = event, action = keys[key.length > 1 ? key : key.toLowerCase()];
    // A control that was reached by Tab keeps the keys that work it.
    const taken = target.matches("select") || (key === " " && target.matches("button, summary"));
    if (!action || taken || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  // After a click, Space plays, as it does in the window.
  addEventListener("click", ({ detail, target }) => detail && !target.matches("select") && $("player").focus({ preventScroll: true }));

  $("play").onclick = play;
  $("step").onclick = keys.ArrowRight;
  $("back").onclick = keys.ArrowLeft;
  $("restart").onclick = keys.Home;
  $("reveal").onclick = reveal;
  $("before").onclick = () => open(place - 1);
  $("after").onclick = () => open(place + 1);
  $("scenes").onchange = () => open($("scenes").selectedIndex);
  slider.oninput = () => seek(Number(slider.value));
  document.body.classList.toggle("alone", !window.frameElement);
  if (navigator.platform.startsWith("Mac")) {
    const typed = { Home: "fn ←", End: "fn →", "Page Up": "fn ↑", "Page Down": "fn ↓" };
    $("keys").textContent = $("keys").textContent.replace(/Home|End|Page \w+/g, (key) => typed[key]);
  }
  $("still").remove();
  $("player").hidden = false;
  open(0);

  // In a notebook, the frame round this page takes its height.
  if (window.frameElement) {
    const { body, documentElement } = document;
    const fit = () => body.offsetHeight && (frameElement.style.height = `${body.offsetHeight + 1}px`);
    documentElement.style.overflowY = "hidden"; // A scrollbar would shrink the plots, and so stay.
    new ResizeObserver(fit).observe(body);
    fit(); // Off screen, the observer waits.
  }
})();
