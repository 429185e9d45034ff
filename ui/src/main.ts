import { mount } from "svelte";
import App from "./App.svelte";
import { app } from "./app.svelte";
import "./styles/base.css";
import "./styles/controls.css";

// The browser's menu offers Reload and Back; it is kept only where there is something to copy or paste.
addEventListener("contextmenu", (event) => {
  const editable = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
  if (!editable && !getSelection()?.toString()) event.preventDefault();
});

mount(App, { target: document.body });
void app.connect();
