// The tabs beside the picture, and the line at their foot.

import type { ComponentType } from "preact";
import { panes } from "../state/panes";
import { dialog, isOnPhone, renderer, tab, type Tab } from "../state/view";
import { Eyes } from "./Eyes";
import { FindingsList } from "./FindingsList";
import { Settings } from "./Settings";
import { SpokenVerdict, Targets } from "./Targets";

const TABS: [Tab, string, ComponentType][] = [
  ["findings", "Findings", FindingsList],
  ["targets", "Targets", Targets],
  ["eyes", "Eyes", Eyes],
  ["settings", "Settings", Settings],
];

function moveAmongTabs(event: KeyboardEvent): void {
  const index = TABS.findIndex(([name]) => name === tab.value);
  const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  tab.value = TABS.at(next % TABS.length)![0];
  document.getElementById(`${tab.value}-tab`)?.focus();
}

function Backend() {
  const { backend, whyCpu } = renderer.value ?? {};
  return <span id="backend">{backend && (backend === "gpu" ? "Drawn on the GPU, with WebGPU." : `Drawn on the CPU (${whyCpu}).`)}</span>;
}

export function Panel() {
  const Content = TABS.find(([name]) => name === tab.value)![2];
  return (
    <section id="panel" aria-label="Findings and controls" class={panes.value.length > 1 ? "comparing" : undefined}>
      <div role="tablist" aria-label="Panels" onKeyDown={moveAmongTabs}>
        {TABS.map(([name, words]) => (
          <button key={name} id={`${name}-tab`} role="tab" aria-selected={name === tab.value} aria-controls="tab-content" tabIndex={name === tab.value ? 0 : -1} onClick={() => (tab.value = name)}>
            {words}
          </button>
        ))}
      </div>
      <div key={tab.value} id="tab-content" role="tabpanel" aria-labelledby={`${tab.value}-tab`} tabIndex={0}>
        <Content />
      </div>
      <p class="foot line">
        <Backend />
        {!isOnPhone && (
          <button id="keys" onClick={() => (dialog.value = "keys")}>
            Keys
          </button>
        )}
      </p>
      <SpokenVerdict />
    </section>
  );
}
