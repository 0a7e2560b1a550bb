#!/usr/bin/env node
// __NAME__: tell Claude something
//
// Runs on __EVENT__. Most events drop plain text, so this answers in JSON.

import process from "node:process";
import { text } from "node:stream/consumers";

/** @type {{ hook_event_name: string, cwd: string }} */
const payload = JSON.parse(await text(process.stdin));

const hookSpecificOutput = {
  hookEventName: payload.hook_event_name,
  additionalContext: `The working directory is ${payload.cwd}.`,
};
process.stdout.write(JSON.stringify({ hookSpecificOutput }));
