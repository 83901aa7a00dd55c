import { InvalidArgumentError } from "commander";
import { PROBLEM_WITH, type ProjectNames } from "../toolchain/scaffold/names.ts";

/** A parser for one of the names that go into a project's code. */
export function parseName(which: keyof ProjectNames): (text: string) => string {
  return (text: string): string => {
    const problem = PROBLEM_WITH[which](text);
    if (problem) throw new InvalidArgumentError(problem);
    return text;
  };
}
