import type { Redis } from 'ioredis';

/** Whole seconds since 1970 by Redis's own clock, since those of the services may differ. */
export const readSeconds = async (redis: Redis) => Number((await redis.time())[0]);
