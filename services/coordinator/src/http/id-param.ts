import { Text } from '@ludus/contracts';
import { Param } from '@nestjs/common';

export const Id = () => Param('id', { schema: Text });
