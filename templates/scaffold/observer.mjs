#!/usr/bin/env node
// __NAME__: react to __EVENT__
//
// Keep stdout empty and exit 0, and Claude Code carries on as usual.

import process from "node:process";
import { text } from "node:stream/consumers";

/** @type {{ session_id: string }} */
const payload = JSON.parse(await text(process.stdin));

// `hookman test` sets this, so keep side effects inside.
if (process.env.HOOKMAN_TEST !== "1") {
  process.stderr.write(`__NAME__ saw __EVENT__ in session ${payload.session_id}\n`);
}
