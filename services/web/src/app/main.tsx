import '../styles/index.css';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { useSessionNumber, watchForChanges } from '../api/changes.ts';
import { queries } from '../api/client.ts';
import { Layout } from './layout.tsx';
import { Routes } from './routes.tsx';

function App() {
  return (
    <QueryClientProvider client={queries}>
      <Layout key={useSessionNumber()}>
        <Routes />
      </Layout>
    </QueryClientProvider>
  );
}

watchForChanges();
createRoot(document.getElementById('root') ?? document.body).render(<App />);
