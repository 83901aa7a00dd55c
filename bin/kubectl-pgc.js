#!/usr/bin/env node
import "../dist/kubectl-pgc.mjs";
