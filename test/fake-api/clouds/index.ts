export { awsProfile, startGoogleSignIn } from './credentials';
export { ACCOUNT, HOSTS, type HostName } from './hosts';
export { startFakeCloud, type FakeCloud } from './server';
