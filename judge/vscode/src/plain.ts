/** Keeps names and output from being read as markup by the parts of VS Code that have some. */

import { stripVTControlCharacters } from "node:util";

const MAX_NOTIFICATION_CHARS = 600;

/** Labels, quick picks and the status bar draw `$(name)` as an icon. */
export function asLabel(text: string): string {
  return text.replace(/\s+/g, " ").replaceAll("$(", "\\$(");
}

/** A notification makes `[text](command:...)` a link that runs the command, and has no escape for that. */
export function asNotification(text: string): string {
  const short = text.length > MAX_NOTIFICATION_CHARS ? `${text.slice(0, MAX_NOTIFICATION_CHARS)}…` : text;
  return short.replaceAll("](", "]\u200b(");
}

/** The judge has escaped the control characters in a `text` event, other than its own colours. */
export function forTerminal(text: string): string {
  return text.replaceAll("\n", "\r\n");
}

export function withoutColours(text: string): string {
  return stripVTControlCharacters(text);
}
