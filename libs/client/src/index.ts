export { LudusClient } from './client.ts';
