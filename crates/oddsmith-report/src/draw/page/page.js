"use strict";
// The page reads in full without this script, which adds tips, keys and a way to copy.
const tip = document.getElementById("tip");

function show(spot) {
  tip.hidden = !spot;
  if (!spot) return;
  tip.textContent = spot.getAttribute("aria-label");
  tip.style.left = "0";
  const box = spot.getBoundingClientRect();
  const room = document.documentElement.clientWidth - tip.offsetWidth - 4;
  const above = box.top - tip.offsetHeight - 6;
  tip.style.left = `${scrollX + Math.max(4, Math.min(room, box.left + (box.width - tip.offsetWidth) / 2))}px`;
  tip.style.top = `${scrollY + (above < 0 ? box.bottom + 6 : above)}px`;
}

// Each picture is one stop for the Tab key, and the arrow keys move within it.
for (const picture of document.querySelectorAll(".picture")) {
  const spots = [...picture.querySelectorAll(".spot")];
  spots.forEach((spot, index) => {
    const title = spot.querySelector("title");
    spot.setAttribute("role", "img");
    spot.setAttribute("aria-label", title.textContent);
    spot.setAttribute("tabindex", index === 0 ? 0 : -1);
    title.remove();
    spot.addEventListener("keydown", (event) => {
      const steps = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1, PageDown: 10, PageUp: -10 };
      if (event.key === "Escape") show(null);
      if (!(event.key in steps)) return;
      event.preventDefault();
      spots[index + steps[event.key]]?.focus();
    });
  });
}
for (const kind of ["pointerover", "focusin"]) {
  document.addEventListener(kind, (event) => show(event.target.closest(".spot")));
}

function addCopyButton({ target: figure }) {
  if (!figure.matches(".figure") || figure.querySelector("button")) return;
  const code = figure.querySelector("code");
  const button = figure.appendChild(document.createElement("button"));
  button.textContent = "Copy";
  button.addEventListener("click", async () => {
    getSelection().selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected: press Ctrl-C";
    }
  });
}
document.addEventListener("toggle", addCopyButton, true);
