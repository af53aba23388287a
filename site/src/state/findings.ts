// The audit's findings, in the groups that are listed and marked.

import { signal } from "@preact/signals";
import type { Box, Finding } from "askance";
import type { Findings } from "../work/judging";
import { TYPICAL, asPerson } from "./observers";
import type { Picture } from "./picture";

/** The findings of one cause, or the elements that are undecided for one reason. */
export interface Group {
  /** A cause's number, or a reason. */
  key: number | string;
  level: Finding["level"] | "undecided";
  /** There are none for a reason that is about the whole picture. */
  boxes: Box[];
  worst?: Finding;
}

/** The group that is picked out on its picture. */
export const picked = signal<{ findings: Findings; key: Group["key"] } | null>(null);

export function groupsOf({ findings, undecided }: Pick<Findings, "findings" | "undecided">, picture: Picture): Group[] {
  const groups = new Map<Group["key"], Group>();
  for (const worst of findings) {
    if (!groups.has(worst.cause)) groups.set(worst.cause, { key: worst.cause, level: worst.level, boxes: [], worst });
    groups.get(worst.cause)?.boxes.push(worst.box);
  }
  const seen = new Set<string>();
  for (const { selector, why } of undecided) {
    if (!groups.has(why)) groups.set(why, { key: why, level: "undecided", boxes: [] });
    const isPart = selector !== `0,0,${picture.width}x${picture.height}`;
    if (isPart && !seen.has(selector + why)) groups.get(why)?.boxes.push(selector.split(/[,x]/).map(Number) as Box);
    seen.add(selector + why);
  }
  return [...groups.values()];
}

export function affected({ observers }: Finding, findings: Findings): string {
  return observers.includes(TYPICAL) && observers.length === findings.observers.length ? "everyone" : new Intl.ListFormat("en-GB").format(observers.map(asPerson));
}

/** One of the audit's sentences, with everyday words for the observers that it names. */
export function inEverydayWords(text: string, { observers }: Findings): string {
  const names = observers.filter((name) => name !== TYPICAL).sort((first, second) => second.length - first.length);
  return names.reduce((words, name) => words.replaceAll(`someone with ${name}`, name).replaceAll(name, asPerson(name)), text);
}
