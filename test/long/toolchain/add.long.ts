import { expect, test } from "vitest";
import { BUILT_IN_SAMPLES } from "../../../src/toolchain/scaffold/templates/built-in-samples.ts";
import { scaffolded } from "../../scaffold.fixture.ts";

async function expectPassing(user, files) {
  expect(await user.succeed("npm", ["test"], { NO_COLOR: "1" })).toMatch(new RegExp(`Test Files +${files} passed`));
  expect(await user.trimtab("generate", "--out=deploy")).toMatchObject({ code: 0 });
}

test("versions, and a webhook on a kind that has them, pass their tests", async () => {
  const user = scaffolded("versions.example.com");
  await user.add("version", "WebApp", "v1beta1");
  await user.add("version", "WebApp", "v1");
  await user.add("webhook", "WebApp");
  await expectPassing(user, 4);

  const lossy = "fromStorage: () => ({ spec: { message: 'lost' } })";
  user.write(
    "src/web-app/kind.ts",
    user.read("src/web-app/kind.ts").replace("fromStorage: ({ spec }) => ({ spec })", lossy),
  );
  const { stdout, stderr } = await user.run("npm", ["test", "--", "v1beta1", "-t", "lose nothing"]);
  expect(stdout + stderr).toContain('came back as "lost"');
});

test("a cluster-scoped kind passes its tests, with a version and a second webhook", async () => {
  const user = scaffolded("cluster.example.com");
  await user.add("kind", "Tenant", "--scope=Cluster", "--version=v1");
  await user.add("version", "Tenant", "v2");
  await user.add("webhook", "Tenant");
  await user.add("webhook", "Tenant", "--name=plan");
  await expectPassing(user, 5);
});

test("kinds whose names mean something else in TypeScript, YAML or Kubernetes pass their tests", async () => {
  const user = scaffolded("awkward.example.com", "ConfigMap");
  for (const kind of ["Promise", "Function", "No", "JSON", "A".repeat(54)]) await user.add("kind", kind);
  await user.add("webhook", "JSON");
  await user.add("kind", "Object", "--no-controller");
  await user.add("controller", "Object");
  await user.add("controller", "ConfigMap", "--from=trimtab/kinds", "--name=core");
  await expectPassing(user, 9);
});

test.for(["controller", "webhook"])("a %s passes its test on each built-in kind that has a sample", async (role) => {
  const user = scaffolded("built-in.example.com");
  for (const id of BUILT_IN_SAMPLES.keys()) expect((await user.add(role, id.split("/").at(-1))).steps).toEqual([]);
  await expectPassing(user, BUILT_IN_SAMPLES.size + 1);
});
