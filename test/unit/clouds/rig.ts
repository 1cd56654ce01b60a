import { onTestFinished } from 'vitest';
import { createApi } from '../../../src/api';
import type { Connection } from '../../../src/api/client';
import { SignIn, type Credentials } from '../../../src/api/hosts/sign-in';
import type { RequestReport } from '../../../src/api/types';
import type { Cloud } from '../../../src/policy/hosts/hosts';
import { ACCOUNT, startFakeCloud, type HostName } from '../../fake-api/clouds';
import { startChat } from '../chat/harness';

const { awsRegion, location, project, workspace } = ACCOUNT;

export const SETTINGS: Record<HostName, Record<string, string>> = {
  aws: { 'cloud.provider': 'aws', 'cloud.region': awsRegion, workspaceId: workspace },
  bedrock: { 'cloud.provider': 'bedrock', 'cloud.region': awsRegion },
  'google-cloud': { 'cloud.provider': 'google-cloud', 'cloud.project': project, workspaceId: workspace },
  vertex: { 'cloud.provider': 'vertex', 'cloud.project': project, 'cloud.region': location },
  foundry: { 'cloud.provider': 'foundry', 'cloud.foundryHosting': 'anthropic' },
  'foundry-on-azure': { 'cloud.provider': 'foundry' },
};

export const AWS_KEYS = { AWS_ACCESS_KEY_ID: ACCOUNT.accessKeyId, AWS_SECRET_ACCESS_KEY: ACCOUNT.secretAccessKey };

/** A key, or where a sign-in gets its dummy credentials. */
export type Access = string | ((cloud: Cloud) => Promise<Credentials>);

/** A chat on the fake API, which `moveTo` puts behind a fake cloud. */
export async function startMovableChat(options: Parameters<typeof startChat>[0] = {}) {
  const rig = await startChat(options);
  const reports: RequestReport[] = [];
  const secrets = rig.services.secrets as Set<string>;
  return Object.assign(rig, {
    reports,
    async moveTo(host: HostName, access: Access) {
      const cloud = await startFakeCloud(rig.api, host);
      onTestFinished(cloud.close);
      rig.configure({ ...SETTINGS[host], baseUrl: cloud.url });
      const { policy } = rig.chat;
      const connection: Connection = {
        ...(typeof access === 'string'
          ? { key: access }
          : { key: '', signIn: new SignIn(() => access(policy.cloud), secrets) }),
        baseUrl: policy.baseUrl,
        secrets,
        policy: () => rig.chat.policy,
        report(request) {
          reports.push(request);
          return () => undefined;
        },
        firstRetryMs: 1,
      };
      rig.services.connect = async () => createApi(connection);
      return Object.assign(cloud, { connection });
    },
  });
}
