import { isCancel, text } from "@clack/prompts";
import { PROBLEM_WITH } from "./names.ts";

/** What `trimtab init` cannot do without. */
export interface Answers {
  readonly folder: string;
  readonly group: string;
  readonly kind: string;
}

/** Asks on the terminal for whatever was not given. */
export async function askForMissing(given: Partial<Answers>): Promise<Answers> {
  const folder =
    given.folder ??
    (await ask("Which folder is the project to be in?", "my-operator", (answer) =>
      answer.startsWith("~") ? 'Only a shell knows "~". Write the path out.' : undefined,
    ));
  const group =
    given.group ?? (await ask("Which API group? Use a domain of yours.", "example.com", PROBLEM_WITH.group));
  const kind = given.kind ?? (await ask("What is its first kind called?", "WebApp", PROBLEM_WITH.kind));
  return { folder, group, kind };
}

async function ask(message: string, offer: string, problemWith: (text: string) => string | undefined): Promise<string> {
  const meant = (typed: string | undefined): string => typed?.trim() || offer;
  const answer = await text({
    message,
    placeholder: offer,
    defaultValue: offer,
    validate: (typed) => problemWith(meant(typed)),
    // Standard output is for the result.
    output: process.stderr,
  });
  if (isCancel(answer)) throw new Error("Cancelled. Nothing was written.");
  return meant(answer);
}
