import { SubjectAccessReview } from "../../../kinds/index.ts";
import { groupsOf, userOf } from "../facts/workload.ts";
import { type Need, questionOf } from "../needs.ts";
import type { Reader } from "./reader.ts";

const MOST_QUESTIONS: number = 200;

/** Asks the authorizer about each need. RBAC may be only one of several that it consults. */
export async function readAnswers(reader: Reader, needs: readonly Need[]): Promise<Map<string, boolean>> {
  const questions = [...new Map(needs.map((need) => [questionOf(need), need]))];
  if (questions.length > MOST_QUESTIONS) {
    reader.notes.push(`The authorizer confirmed only ${MOST_QUESTIONS} of ${questions.length} missing rights.`);
  }
  const answers = new Map<string, boolean>();
  const asked = questions.slice(0, MOST_QUESTIONS).map(async ([question, { operator, right }]) => {
    const [resource, subresource] = right.resource.split("/");
    const { verb, group, namespace, name } = right;
    const resourceAttributes = { verb, group, resource, subresource, namespace, name };
    const spec = { user: userOf(operator.workload), groups: groupsOf(operator.workload), resourceAttributes };
    const review = await reader.attempt("create subjectaccessreviews", ["missing-rbac"], () =>
      reader.client.create(SubjectAccessReview, { spec }),
    );
    if (review) answers.set(question, review.status.allowed);
  });
  await Promise.all(asked);
  return answers;
}
