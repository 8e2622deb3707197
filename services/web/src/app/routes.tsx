import { Route, Switch } from 'wouter';
import { AccountPage } from '../account/account-page.tsx';
import { JoinPage } from '../account/join-page.tsx';
import { BotPage } from '../bots/bot-page.tsx';
import { BotsPage } from '../bots/list-page.tsx';
import { ClusterPage } from '../cluster/cluster-page.tsx';
import { EvaluationPage } from '../evaluations/evaluation-page.tsx';
import { EvaluationsPage } from '../evaluations/list-page.tsx';
import { NewEvaluationPage } from '../evaluations/new-page.tsx';
import { LadderPage } from '../ladders/ladder-page.tsx';
import { LaddersPage } from '../ladders/list-page.tsx';
import { RulesPage } from '../ladders/rules-page.tsx';
import { MatchesPage } from '../matches/matches-page.tsx';
import { MatchPage } from '../replay/match-page.tsx';
import { Card, Link, Page } from '../ui/page.tsx';
import { Empty } from '../ui/states.tsx';
import { paths } from './paths.ts';

export function Routes() {
  return (
    <Switch>
      <Route path="/" component={EvaluationsPage} />
      <Route path="/evaluations" component={EvaluationsPage} />
      <Route path="/evaluations/new" component={NewEvaluationPage} />
      <Route path="/evaluations/:id">{({ id }) => <EvaluationPage key={id} id={id} />}</Route>
      <Route path="/ladders/:name/rules">{({ name }) => <RulesPage name={name} />}</Route>
      <Route path="/ladders" component={LaddersPage} />
      <Route path="/ladders/:name">{({ name }) => <LadderPage key={name} name={name} />}</Route>
      <Route path="/account" component={AccountPage} />
      <Route path="/join" component={JoinPage} />
      <Route path="/bots" component={BotsPage} />
      <Route path="/bots/:game">{({ game }) => <BotPage game={game} />}</Route>
      <Route path="/evaluations/:id/matches">{({ id }) => <MatchesPage key={id} id={id} />}</Route>
      <Route path="/matches/:id">{({ id }) => <MatchPage key={id} id={id} />}</Route>
      <Route path="/cluster" component={ClusterPage} />
      <Route>
        <Page title="Not found">
          <Card>
            <Empty
              title="There is no such page"
              action={<Link to={paths.evaluations}>See the evaluations</Link>}
            />
          </Card>
        </Page>
      </Route>
    </Switch>
  );
}
