import { fromIni } from '@aws-sdk/credential-provider-ini';
import { defaultProvider } from '@aws-sdk/credential-provider-node';
import { Sha256 } from '@smithy/core/checksum';
import { SignatureV4 } from '@smithy/signature-v4';
import type { Cloud } from '../../policy/hosts/hosts';
import { isBedrockRuntime, type Outgoing } from './dialect';
import type { Credentials } from './sign-in';

type Identity = Awaited<ReturnType<ReturnType<typeof fromIni>>>;

export async function awsCredentials(cloud: Cloud, env: NodeJS.ProcessEnv): Promise<Credentials> {
  const identity = await findIdentity(cloud, env);
  return {
    secrets: [identity.secretAccessKey, identity.sessionToken ?? ''].filter(Boolean),
    expiresAt: identity.expiration?.getTime(),
    sign: (request) => sign(request, cloud, identity),
  };
}

/** In the order of the AWS CLI. A profile that is named and fails is an error, and no reason to look further. */
async function findIdentity(cloud: Cloud, env: NodeJS.ProcessEnv): Promise<Identity> {
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
  if (!cloud.profile && accessKeyId && secretAccessKey)
    return { accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN || undefined };
  const profile = cloud.profile ?? env.AWS_PROFILE;
  // Tools that renew credentials write them into the same files.
  const options = { ignoreCache: true, parentClientConfig: { region: cloud.region } };
  return (profile ? fromIni({ ...options, profile }) : defaultProvider(options))();
}

function serviceOf({ provider }: Cloud, url: string): string {
  if (provider === 'aws') return 'aws-external-anthropic';
  return isBedrockRuntime(url) ? 'bedrock' : 'bedrock-mantle';
}

async function sign(request: Outgoing, cloud: Cloud, credentials: Identity): Promise<Outgoing> {
  const url = new URL(request.url);
  const headers = new Headers(request.headers);
  let { body } = request;
  if (body instanceof FormData) {
    // The signature covers the body's bytes, and a form gets a new boundary each time that it is encoded.
    const encoded = new Response(body);
    headers.set('content-type', encoded.headers.get('content-type') ?? '');
    body = new Uint8Array(await encoded.arrayBuffer());
  }
  const service = serviceOf(cloud, request.url);
  const signer = new SignatureV4({ service, region: cloud.region ?? '', credentials, sha256: Sha256 });
  const signed = await signer.sign({
    method: request.method,
    protocol: url.protocol,
    hostname: url.hostname,
    path: url.pathname,
    query: Object.fromEntries([...url.searchParams.keys()].map((name) => [name, url.searchParams.getAll(name)])),
    headers: { ...Object.fromEntries(headers), host: url.host },
    body: body ?? undefined,
  });
  const sent = new Headers(signed.headers);
  // fetch writes this one itself.
  sent.delete('host');
  return { ...request, headers: sent, body };
}
