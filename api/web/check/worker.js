// A long game takes many thousands of hashes, so the page checks it on another thread.

import { check } from "./check.js";

onmessage = async ({ data }) => postMessage(await check(data));
