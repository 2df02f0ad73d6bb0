import { listenForKeys } from "./keys.js";
import { showChatWithRemarks } from "./remarks.js";

showChatWithRemarks();
listenForKeys();
