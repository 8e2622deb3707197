import type { BotFile, Limits } from '@ludus/contracts';
import type { BotPackage } from '../bots/package.ts';

/** How to find a language on the machine, where no image brings it. */
export interface Toolchain {
  /** All must be on the PATH. */
  readonly programs: readonly [string, ...string[]];
  /** A command that prints the folders in which it is really installed, behind any shim. */
  readonly locate?: readonly [string, ...string[]];
  /** What it needs from those folders besides `bin`, `lib` and the like. */
  readonly parts?: readonly string[];
  readonly debianPackages: string;
}

export interface Image {
  readonly name: string;
  /** Dockerfile lines that Ludus builds on top of it. */
  readonly extra?: string;
}

export interface BuildPlan {
  readonly files: readonly BotFile[];
  /** For `sh`, in a writable copy of the files. What it leaves there is the built bot. */
  readonly script: string | undefined;
}

export interface Launch {
  /** Run in a private folder that holds the built files. */
  readonly command: readonly [string, ...string[]];
  /** What a protocol calls the bot. */
  readonly alias: string;
}

export interface Language {
  readonly toolchain: Toolchain;
  readonly image: Image;
  /** For building and playing alike. */
  readonly environment?: Readonly<Record<string, string>>;
  plan(bot: BotPackage): BuildPlan | Promise<BuildPlan>;
  launch(bot: BotPackage, built: readonly BotFile[], limits: Limits): Launch;
}
