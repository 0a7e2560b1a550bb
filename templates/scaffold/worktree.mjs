#!/usr/bin/env node
// __NAME__: create Claude's worktrees
//
// Runs on __EVENT__, in place of the client's own `git worktree add`.
// The last line of stdout must be an existing directory.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { text } from "node:stream/consumers";

/** @type {{ name: string }} */
const { name } = JSON.parse(await text(process.stdin));

function createWorktree() {
  const project = process.env.CLAUDE_PROJECT_DIR ?? process.cwd();
  const folder = join(project, ".claude", "worktrees", name);
  if (!existsSync(folder)) {
    const add = ["worktree", "add", "-b", `worktree-${name}`, folder];
    execFileSync("git", add, { cwd: project });
  }
  return folder;
}

const folder = process.env.HOOKMAN_TEST === "1" ? tmpdir() : createWorktree();
process.stdout.write(`${folder}\n`);
