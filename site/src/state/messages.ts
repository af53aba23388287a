// What the page tells its visitor.

import { signal } from "@preact/signals";

export interface Message {
  text: string;
  isProblem: boolean;
}

const NEWS_MS = 6000;
const MOST_MESSAGES = 3;

export const messages = signal<Message[]>([]);

export function dismiss(message: Message): void {
  messages.value = messages.peek().filter((other) => other !== message);
}

function add(message: Message): Message {
  messages.value = [...messages.peek().filter((other) => other.text !== message.text), message].slice(-MOST_MESSAGES);
  return message;
}

/** It goes by itself. */
export function tell(text: string): void {
  const message = add({ text, isProblem: false });
  setTimeout(() => dismiss(message), NEWS_MS);
}

export function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** It stays until it is dismissed. */
export function warn(problem: unknown): void {
  add({ text: causeOf(problem), isProblem: true });
}

/** The library's clause as a sentence. */
export function sentence(clause: string): string {
  return `${clause[0].toUpperCase()}${clause.slice(1)}.`;
}
