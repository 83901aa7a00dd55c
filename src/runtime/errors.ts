/** The message of anything thrown, followed by those of its causes that it does not already repeat. */
export function messageOf(error: unknown): string {
  let message = "";
  for (let link = error, depth = 0; link !== undefined && depth < 8; depth++) {
    const text = link instanceof Error ? link.message || link.name : String(link);
    if (!message.includes(text)) message = message ? `${message}: ${text}` : text;
    link = link instanceof Error ? link.cause : undefined;
  }
  return message;
}
