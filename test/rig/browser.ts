import path from 'node:path';
import { chromium } from '@playwright/test';
import type { Profile } from './profile';
import { findChromium } from './programs';

export const VIEWPORT = { width: 1280, height: 800 };

/** A headless browser that can reach loopback alone. It keeps compiled scripts on disk, for the next window. */
export async function launchBrowser(profile: Profile) {
  return chromium.launchPersistentContext(path.join(profile.root, 'browser'), {
    executablePath: await findChromium(),
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    env: profile.environment(),
    viewport: VIEWPORT,
    permissions: ['clipboard-read', 'clipboard-write'],
  });
}
