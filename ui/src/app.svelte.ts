import { listen } from "@tauri-apps/api/event";
import { asProblem, call } from "./backend";
import type { AgentView, Destination, Problem, View } from "./bindings";

export type Route =
  | Exclude<Destination, { screen: "task" | "approval" }>
  | { screen: "task"; agent: string; task: string; at?: string | null }
  | { screen: "ready"; agent: string }
  | { screen: "settings" }
  | { screen: "diagnostics"; agent: string | null };

export interface Question {
  title: string;
  message: string;
  yes: string;
  answer: (yes: boolean) => void;
}

/** The controller's latest view, and what only the window knows: where it is and what floats above it. */
class App {
  #view = $state.raw<View>();
  route = $state.raw<Route>({ screen: "agents" });
  toast = $state.raw<Problem | string>();
  question = $state.raw<Question>();
  /** The id of the step that the tray or a notification has asked to show. */
  approval = $state.raw<string>();

  hasMoved = false;
  previous: Route = this.route;
  /** Where a task's page goes back to. */
  list: { screen: "agents" | "history" } = { screen: "agents" };

  get ready() {
    return this.#view !== undefined;
  }

  get view(): View {
    if (!this.#view) throw new Error("nothing is drawn before the first view");
    return this.#view;
  }

  async connect() {
    await listen<View>("view", ({ payload }) => {
      this.#view = payload;
      if (!payload.destination) return;
      if (payload.destination.screen === "approval") this.approval = payload.destination.id;
      else this.go(payload.destination);
      void call("arrived");
    });
    await call("redraw");
  }

  agent(profile: string | null): AgentView | undefined {
    return this.view.agents.find((agent) => agent.status.profile === profile);
  }

  /** A toast belongs to the screen that it came with. */
  go(route: Route, toast?: Problem | string) {
    // Asking for the screen that is shown must not empty its form.
    if (JSON.stringify(route) === JSON.stringify(this.route)) return;
    if (route.screen === "agents" || route.screen === "history") this.list = route;
    [this.previous, this.route, this.toast, this.hasMoved] = [this.route, route, toast, true];
  }

  home = () => this.go({ screen: "agents" });

  /** For commands that have no better place to show a failure. */
  async attempt<Reply>(command: Promise<Reply>): Promise<Reply | undefined> {
    try {
      return await command;
    } catch (error) {
      this.toast = asProblem(error);
    }
  }

  confirm(title: string, message: string, yes: string): Promise<boolean> {
    return new Promise((answer) => (this.question = { title, message, yes, answer }));
  }
}

export const app = new App();
