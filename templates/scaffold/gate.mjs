#!/usr/bin/env node
// __NAME__: check before Claude stops
//
// Runs on __EVENT__. A block sends Claude back to work, with the reason.

import process from "node:process";
import { text } from "node:stream/consumers";

/** @type {{ stop_hook_active?: boolean, last_assistant_message?: string }} */
const payload = JSON.parse(await text(process.stdin));

// If Claude has been sent back once already, doing so again could go on for ever.
if (!payload.stop_hook_active && payload.last_assistant_message?.includes("TODO")) {
  const reason = "Finish the TODO items before you stop.";
  process.stdout.write(JSON.stringify({ decision: "block", reason }));
}
