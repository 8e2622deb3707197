import * as z from 'zod';
import { Text } from './paging.ts';

export const ParameterValues = z.record(Text, z.number());
export type ParameterValues = z.infer<typeof ParameterValues>;
