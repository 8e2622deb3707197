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

/** How a language's bots are recognised, built and started. The first of a manifest's files is the main one. */
export interface Recipe {
  /** Whether a program can start in this file of the language. */
  starts(file: BotFile): boolean;
  /** The names, without folder or extension, of the files that this one may load. */
  imports?(file: BotFile): string[];
  /** The other files to hand to the compiler. */
  companions?(main: BotFile, files: readonly BotFile[]): BotFile[];
  /** The files as the script needs them. */
  prepare?(bot: BotPackage): readonly BotFile[] | Promise<readonly BotFile[]>;
  /** For `sh -e`. Empty if there is nothing to build or check. */
  script(bot: BotPackage): string;
  launch(bot: BotPackage, built: readonly BotFile[], limits: Limits): Launch;
}

/** Leaves room for the runtime itself. */
export const heapMb = ({ memoryMb }: Limits) =>
  Math.max(16, Math.min(Math.floor(memoryMb * 0.75), memoryMb - 64));

export interface Language {
  readonly toolchain: Toolchain;
  readonly image: Image;
  /** For building and playing alike. */
  readonly environment?: Readonly<Record<string, string>>;
  readonly recipe: Recipe;
}
