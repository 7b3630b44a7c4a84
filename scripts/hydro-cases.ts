// Reads a folder of test data with Hydro's own code, and prints what Hydro would make of it.
import { existsSync, readFileSync, readdirSync } from 'fs';
import { join } from 'path';
import { load } from 'js-yaml';
import { normalizeSubtasks, readSubtasksFromFiles } from '@hydrooj/utils/lib/common';

const folder: string = process.argv[2];
const config = load(readFileSync(join(folder, 'config.yaml'), 'utf8'));

function checkFile(name: string): string {
    if (!existsSync(join(folder, name))) throw new Error(`${name} is missing`);
    return name;
}

const given = config.subtasks ?? readSubtasksFromFiles(readdirSync(folder), config);
const subtasks = normalizeSubtasks(given, checkFile, config.time, config.memory);
const cases = subtasks.flatMap((subtask) => subtask.cases);
const points: string = subtasks.map((subtask) => subtask.score).join(' ');
console.log(`${points} points, ${cases.length} cases, ${cases[0].time} ms, ${cases[0].memory} MiB`);
