import '../styles/index.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { queries } from '../api/client.ts';
import { Layout } from './layout.tsx';
import { Routes } from './routes.tsx';

createRoot(document.getElementById('root') ?? document.body).render(
  <QueryClientProvider client={queries}>
    <Layout>
      <Routes />
    </Layout>
  </QueryClientProvider>,
);
