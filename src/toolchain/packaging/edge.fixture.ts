import { defineController } from "../../controller/define-controller.ts";
import { ConfigMap, Node, Pod, Secret } from "../../kinds/index.ts";
import { defineOperator } from "../../operator/define-operator.ts";
import { defineKind, z } from "../../schema/index.ts";
import { defineWebhook } from "../../webhook/define-webhook.ts";
import { gatewaysIn } from "../../webhook/gateway.fixture.ts";

export const { Gateway } = gatewaysIn("example.com");

/** It has a little of everything: conversion, webhooks on its own kind and on built-in ones, and rights of each reach. */
export const edge = defineOperator({
  name: "edge",
  image: "example.com:5000/edge:1.10",
  version: "1.0.0",
  controllers: [
    defineController(Gateway, {
      owns: [ConfigMap],
      reads: [Node, { kind: Secret, namespaces: ["vault"] }],
      reconcile() {},
    }),
  ],
  webhooks: [
    defineWebhook(Gateway, { default() {}, validate() {} }),
    defineWebhook(Pod, { validate() {}, failurePolicy: "Ignore" }),
    defineWebhook(Node, { validate() {}, failurePolicy: "Ignore" }),
  ],
});

export const lampIn = (group, fields = {}, more = {}) =>
  defineKind({ group, version: "v1", kind: "Lamp", spec: z.object(fields), ...more });

export const operatorOf = (kind, more = {}) =>
  defineOperator({
    name: "lamps",
    image: "example.com/lamps:1",
    version: "1.0.0",
    controllers: [defineController(kind, { reconcile() {} })],
    ...more,
  });
